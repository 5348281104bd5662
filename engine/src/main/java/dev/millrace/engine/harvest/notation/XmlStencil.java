package dev.millrace.engine.harvest.notation;

import dev.millrace.engine.harvest.fetch.Level;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.internal.values.JsonText;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.text.TextCodec;
import java.util.stream.Stream;

/** A row as an element, with an element for each leaf. Text that XML cannot hold goes as base64, and says so. */
final class XmlStencil extends Stencil {
    private static final byte[] NIL = bytes(" xsi:nil=\"true\"/>");
    private static final byte[] ENCODED = bytes(" encoding=\"base64\">");

    private final byte[] start;
    // Without their closing bracket.
    private final byte[][] starts;
    private final byte[][] ends;

    XmlStencil(Level level, String attributes) {
        super(
                level,
                level.children().stream()
                        .<Stencil>map(child -> new XmlStencil(child, ""))
                        .toList(),
                Marks.of("", "", "", "", "</" + XmlNames.of(level.branch().name()) + ">"));
        start = bytes("<" + XmlNames.of(level.branch().name()) + attributes + ">");
        starts = Stream.of(leaves)
                .map(leaf -> bytes("<" + XmlNames.of(leaf.name())))
                .toArray(byte[][]::new);
        ends = Stream.of(leaves)
                .map(leaf -> bytes("</" + XmlNames.of(leaf.name()) + ">"))
                .toArray(byte[][]::new);
    }

    @Override
    public void open(Batch batch, int row, ByteSink out) {
        out.put(start);
        for (int leaf = 0; leaf < starts.length; leaf++) {
            out.put(starts[leaf]);
            Vector values = batch.column(leaves[leaf].column());
            if (values.isNull(row)) {
                out.put(NIL);
            } else {
                out.put('>');
                putValue(values, row, codecs[leaf], out);
                out.put(ends[leaf]);
            }
        }
    }

    private static void putValue(Vector values, int row, TextCodec codec, ByteSink out) {
        Kind kind = values.type().kind();
        int before = out.size();
        if (kind == Kind.BINARY) {
            putBase64(values, row, out);
        } else if (kind == Kind.TEXT || kind == Kind.JSON || kind == Kind.NATIVE) {
            if (!putText(values.bytes(), values.start(row), values.end(row), out)) {
                out.resize(before - 1);
                out.put(ENCODED);
                putBase64(values, row, out);
            }
        } else if (kind.isFloating() && Double.isInfinite(values.getDouble(row))) {
            out.put(values.getDouble(row) < 0 ? "-INF" : "INF");
        } else if (kind.hasClock()) {
            JsonText.isoTime(values, row, codec, out);
        } else {
            codec.format(values, row, out);
        }
    }

    /** Returns false at a control character, U+FFFE or U+FFFF. A parser would turn a bare carriage return into a line feed. */
    private static boolean putText(byte[] text, int from, int to, ByteSink out) {
        int plain = from;
        for (int at = from; at < to; at++) {
            int letter = text[at] & 0xFF;
            if (letter == 0xEF
                    ? text[at + 1] == (byte) 0xBF && (text[at + 2] & 0xFE) == 0xBE
                    : letter < ' ' && letter != '\t' && letter != '\n' && letter != '\r') {
                return false;
            }
            if (letter == '<' || letter == '>' || letter == '&' || letter == '\r') {
                out.put(text, plain, at);
                out.put(
                        switch (letter) {
                            case '<' -> "&lt;";
                            case '>' -> "&gt;";
                            case '&' -> "&amp;";
                            default -> "&#13;";
                        });
                plain = at + 1;
            }
        }
        out.put(text, plain, to);
        return true;
    }
}
