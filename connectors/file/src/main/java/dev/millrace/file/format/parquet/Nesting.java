package dev.millrace.file.format.parquet;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.internal.values.JsonText;
import dev.millrace.sdk.parser.BadInputException;
import dev.millrace.sdk.text.TextCodec;
import dev.millrace.sdk.text.Utf8;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts a nested field together again from the levels of its leaves, as JSON. For one thread. */
final class Nesting {
    private final Node field;
    private final List<Leaf> leaves;
    private final ByteSink out = new ByteSink(256);

    private interface Element {
        void write() throws IOException;
    }

    Nesting(Node field, List<Leaf> leaves) {
        this.field = field;
        this.leaves = leaves;
    }

    /** Adds the next row's value, as {@link Values#read} does. */
    byte @Nullable [] take(Vector values) throws IOException {
        out.resize(0);
        if (!field.repeated() && skipIfAbsent(field)) {
            values.addNull();
            return null;
        }
        write(field);
        if (Utf8.length(out.array(), 0, out.size()) < 0) {
            values.addNull();
            return out.toArray();
        }
        values.addBytes(out.array(), 0, out.size());
        return null;
    }

    private void write(Node node) throws IOException {
        if (node.repeated()) {
            repeat(node, '[', ']', () -> writePresent(node));
        } else if (skipIfAbsent(node)) {
            out.put("null");
        } else {
            writePresent(node);
        }
    }

    private void writePresent(Node node) throws IOException {
        if (node.primitive() != null) {
            writeValue(first(node), false);
            return;
        }
        Node inner = node.children().get(0);
        switch (node.shape()) {
            case MAP ->
                repeat(inner, '{', '}', () -> {
                    writeValue(first(inner.children().get(0)), true);
                    out.put(':');
                    write(inner.children().get(1));
                });
            case LIST -> {
                // In the oldest files, the repeated group is itself the element.
                boolean wraps = inner.children().size() == 1
                        && !inner.children().get(0).repeated()
                        && !inner.name().equals("array")
                        && !inner.name().endsWith("_tuple");
                repeat(inner, '[', ']', wraps ? () -> write(inner.children().get(0)) : () -> writePresent(inner));
            }
            case PLAIN -> {
                for (int index = 0; index < node.children().size(); index++) {
                    out.put(index == 0 ? '{' : ',');
                    JsonText.quote(node.children().get(index).name(), out);
                    out.put(':');
                    write(node.children().get(index));
                }
                out.put('}');
            }
        }
    }

    private void repeat(Node repeated, char open, char close, Element element) throws IOException {
        out.put(open);
        if (!skipIfAbsent(repeated)) {
            element.write();
            while (first(repeated).repetition() == repeated.repetition()) {
                out.put(',');
                element.write();
                if (out.size() > Batch.MAX_RECORD_BYTES) {
                    throw new BadInputException("has a value in " + field.name() + " that is over the limit of "
                            + (Batch.MAX_RECORD_BYTES >> 20) + " MB.");
                }
            }
        }
        out.put(close);
    }

    private void writeValue(Leaf leaf, boolean asKey) throws IOException {
        Vector value = new Vector(leaf.type(), 1, 0);
        byte[] unfit = leaf.take(value);
        if (unfit != null) {
            JsonText.quote(unfit, 0, unfit.length, out);
        } else if (asKey || value.isNull(0)) {
            JsonText.quote(String.valueOf(TextCodec.text(value, 0)), out);
        } else {
            JsonText.value(value, 0, TextCodec.of(leaf.type()), out);
        }
    }

    /** A field that is NULL or empty has one entry in each of its leaves. */
    private boolean skipIfAbsent(Node node) throws IOException {
        if (first(node).definition() >= node.definition()) {
            return false;
        }
        for (Node leaf : node.leaves().toList()) {
            first(leaf).advance();
        }
        return true;
    }

    private Leaf first(Node node) {
        return leaves.get(node.firstLeaf() - field.firstLeaf());
    }
}
