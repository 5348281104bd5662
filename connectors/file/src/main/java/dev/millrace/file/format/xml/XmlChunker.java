package dev.millrace.file.format.xml;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.parser.Answer;
import dev.millrace.sdk.parser.Chunker;
import dev.millrace.sdk.parser.Input;
import dev.millrace.sdk.parser.InputState;

/** Passes over whole records and what is between them, up to the root's end tag. */
final class XmlChunker implements Chunker {
    private final Markup markup = new Markup();
    private final byte[] root;
    private final byte[] record;

    XmlChunker(XmlLayout layout) {
        root = layout.root().getBytes(UTF_8);
        record = layout.record().getBytes(UTF_8);
    }

    @Override
    public Answer process(Input input, InputState state) {
        byte[] text = input.bytes();
        for (int end = input.position(); end < input.limit(); ) {
            end = markup.next(text, end, input.limit());
            if (end != Markup.UNFINISHED && markup.opens() && markup.isNamed(text, record)) {
                end = markup.endOfElement(text, end, input.limit(), record);
            } else if (end != Markup.UNFINISHED && markup.type() == Markup.Type.CLOSE && markup.isNamed(text, root)) {
                return Answer.DONE;
            }
            if (end == Markup.UNFINISHED) {
                break;
            }
            // A broken tag is known to have ended only by what follows it.
            if (!markup.isBroken() && markup.type() != Markup.Type.DECLARATION) {
                input.consume(end - input.position());
            }
        }
        return Answer.INPUT_NEEDED;
    }
}
