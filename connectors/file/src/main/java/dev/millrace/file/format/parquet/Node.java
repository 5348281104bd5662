package dev.millrace.file.format.parquet;

import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.Typing;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A field of the schema.
 *
 * @param definition the definition level at which it is there
 * @param repetition the repetition level of it, or of the nearest repeated field above it
 * @param firstLeaf the index of its first leaf among the file's
 * @param primitive null for a group
 */
record Node(
        String name,
        Shape shape,
        boolean repeated,
        int definition,
        int repetition,
        int firstLeaf,
        List<Node> children,
        @Nullable Primitive primitive)
        implements Serializable {
    enum Shape {
        PLAIN,
        LIST,
        MAP
    }

    Stream<Node> leaves() {
        return primitive != null ? Stream.of(this) : children.stream().flatMap(Node::leaves);
    }

    /** Whether it has one plain value in each row. */
    boolean isFlat() {
        return primitive != null && !repeated;
    }

    Column column() {
        return new Column(name, isFlat() ? requireNonNull(primitive).type() : DataType.of(Kind.JSON), Typing.DECLARED);
    }
}
