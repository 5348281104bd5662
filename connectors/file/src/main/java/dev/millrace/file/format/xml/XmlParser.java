package dev.millrace.file.format.xml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.parser.Answer;
import dev.millrace.sdk.parser.BadInputException;
import dev.millrace.sdk.parser.Input;
import dev.millrace.sdk.parser.InputState;
import dev.millrace.sdk.parser.Output;
import dev.millrace.sdk.parser.Parser;
import dev.millrace.sdk.parser.RejectedRecord;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.text.Utf8;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;

/** Makes a row of each record, and passes over what is between them. */
final class XmlParser implements Parser {
    private static final int MOST_NOTICES = 10;

    private final Markup markup = new Markup();
    private final byte[] root;
    private final byte[] record;
    private @Nullable Output output;
    private @Nullable RejectedRecord rejected;
    private boolean closed;
    private long rootEnd = -1;
    private final long start;
    private final Set<String> leftOut = new HashSet<>();
    // Whether the last tag was a record's, as it may have been before this piece; or else the element that it ended.
    private boolean afterRecord = true;
    private String ended = "";

    XmlParser(XmlLayout layout) {
        root = layout.root().getBytes(UTF_8);
        start = layout.start();
        record = layout.record().getBytes(UTF_8);
        closed = root.length == 0;
    }

    @Override
    public void setup(List<Column> columns, Output rows) {
        output = rows;
    }

    @Override
    public Answer process(Input input, InputState state) {
        byte[] text = input.bytes();
        while (input.remaining() > 0) {
            int from = input.position();
            int end = markup.next(text, from, input.limit());
            boolean isRecord = end != Markup.UNFINISHED && markup.opens() && markup.isNamed(text, record);
            end = isRecord ? markup.endOfElement(text, end, input.limit(), record) : end;
            if (end == Markup.UNFINISHED) {
                if (state.isEnd()) {
                    throw new BadInputException(
                            input.offset(), "is never closed. The file is cut short, or an end tag is missing.");
                }
                break;
            }
            long offset = input.offset();
            input.consume(end - from);
            // Where the root is named as its records are, only what follows an end tag shows that it was not the
            // root's.
            if (rootEnd >= 0 && (isRecord || markup.opens() || markup.type() == Markup.Type.CLOSE)) {
                throw unopened(rootEnd);
            }
            if (!isRecord) {
                pass(text, offset);
            } else if (!take(text, from, end, offset)) {
                return Answer.REJECT;
            }
        }
        if (state == InputState.END_OF_FILE && !closed) {
            throw XmlLayout.cutShort();
        }
        return state.isEnd() ? Answer.DONE : Answer.INPUT_NEEDED;
    }

    private void pass(byte[] text, long offset) {
        afterRecord &= offset > start;
        boolean tag = markup.opens() || markup.type() == Markup.Type.CLOSE;
        if (tag && (markup.isBroken() || markup.name(text).isEmpty())) {
            throw new BadInputException(offset, "has a broken tag, which may be that of a record. Repair it.");
        }
        if (markup.type() == Markup.Type.DECLARATION && markup.name(text).equals("ENTITY")) {
            throw XmlLayout.hasEntities();
        }
        if (markup.type() == Markup.Type.CLOSE && markup.isNamed(text, record)) {
            if (!Arrays.equals(root, record)) {
                throw unopened(offset);
            }
            rootEnd = offset;
        }
        if (tag) {
            noteLeftOut(afterRecord && markup.opens() ? markup.name(text) : "");
            afterRecord = false;
            ended = markup.type() == Markup.Type.OPEN ? "" : markup.name(text);
            closed = root.length == 0 || (markup.type() == Markup.Type.CLOSE && markup.isNamed(text, root));
        }
    }

    private static BadInputException unopened(long offset) {
        return new BadInputException(offset, "has an end tag but no start tag. Repair the tag before it.");
    }

    /** An element beside the records may be one that is misspelt, or of another kind. */
    private void noteLeftOut(String name) {
        if (!name.isEmpty() && leftOut.size() < MOST_NOTICES && leftOut.add(name)) {
            requireNonNull(output).notice("left out <" + name + ">, which is not a record.");
        }
    }

    private boolean take(byte[] text, int from, int to, long offset) {
        noteLeftOut(ended);
        ended = "";
        afterRecord = true;
        closed = root.length == 0;
        String reason = "the record " + Utf8.NOT_TEXT;
        try {
            if (Utf8.length(text, from, to) >= 0) {
                Output row = requireNonNull(output);
                Element.parse(text, from, to).putFields(row);
                row.endRow(offset, offset + to - from);
                return true;
            }
        } catch (XMLStreamException flaw) {
            reason = "the record is not valid XML: " + Stax.describe(flaw);
        }
        rejected = RejectedRecord.of(text, from, to, reason, "");
        return false;
    }

    @Override
    public RejectedRecord rejectedRecord() {
        return requireNonNull(rejected);
    }
}
