package dev.millrace.engine.harvest.notation;

import dev.millrace.engine.harvest.fetch.Level;
import dev.millrace.engine.verify.value.Documents;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.internal.values.JsonText;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.text.TextCodec;
import java.util.stream.IntStream;

/** A row as an object, and its children as arrays. */
final class JsonStencil extends Stencil {
    private static final byte[] NULL = bytes("null");

    private final byte[][] names;

    /** Takes whether another member of its parent comes before it. */
    JsonStencil(Level level, boolean follows) {
        super(
                level,
                IntStream.range(0, level.children().size())
                        .<Stencil>mapToObj(child -> new JsonStencil(
                                level.children().get(child),
                                child + level.leaves().size() > 0))
                        .toList(),
                marks(level, follows));
        names = IntStream.range(0, leaves.length)
                .mapToObj(leaf -> bytes(member(leaves[leaf].name(), leaf > 0)))
                .toArray(byte[][]::new);
    }

    @Override
    public void open(Batch batch, int row, ByteSink out) {
        out.put('{');
        for (int leaf = 0; leaf < names.length; leaf++) {
            out.put(names[leaf]);
            Vector values = batch.column(leaves[leaf].column());
            Kind kind = values.type().kind();
            if (values.isNull(row)) {
                out.put(NULL);
            } else if (kind == Kind.BINARY) {
                out.put('"');
                putBase64(values, row, out);
                out.put('"');
            } else if (kind == Kind.JSON) {
                putDocument(leaves[leaf].name(), values, row, out);
            } else {
                JsonText.value(values, row, codecs[leaf], out);
            }
        }
    }

    private void putDocument(String name, Vector values, int row, ByteSink out) {
        if (!Documents.isOne(values.bytes(), values.start(row), values.end(row))) {
            throw new MillraceException(level.branch().place() + ": In "
                    + level.branch().name() + ", "
                    + TextCodec.reason(name, values.bytes(), values.start(row), values.end(row), "is not valid JSON")
                    + ". Correct it, or make it text in a query.");
        }
        JsonText.document(values, row, out);
    }

    private static Marks marks(Level level, boolean follows) {
        String name = member(level.branch().name(), follows);
        return level.branch().single()
                ? Marks.of(name, "", "", name + "null", "}")
                : Marks.of(name + "[", ",", "]", name + "[]", "}");
    }

    private static String member(String name, boolean follows) {
        ByteSink quoted = new ByteSink(32);
        JsonText.quote(name, quoted);
        return (follows ? "," : "") + quoted + ":";
    }
}
