package dev.millrace.file.format.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.millrace.file.decode.Expansion;
import dev.millrace.sdk.parser.BadInputException;
import dev.millrace.sdk.parser.Content;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/** What a file's footer says: its fields, and where their pages are. */
record Footer(List<Node> fields, List<Group> groups, Expansion expansion) implements Serializable {
    static final String MAGIC = "PAR1";

    /** Before a column's name, the key under which our own writer names the type of a column that it wrote as text. */
    static final String TYPE_KEY = "millrace.type.";

    private static final int TAIL_BYTES = 8;
    private static final int MAX_BYTES = 64 << 20;
    private static final int MAX_DEPTH = 100;

    /** A row group, with a chunk for each leaf. */
    record Group(long rows, List<Chunk> chunks) implements Serializable {}

    record Chunk(long offset, long values, CompressionCodec codec) implements Serializable {}

    static Footer read(Content content, Predicate<String> asText, Expansion expansion) throws IOException {
        long size = content.size();
        ByteBuffer tail = ByteBuffer.wrap(content.read(Math.max(0, size - TAIL_BYTES), TAIL_BYTES))
                .order(ByteOrder.LITTLE_ENDIAN);
        String start = new String(content.read(0, MAGIC.length()), ISO_8859_1);
        String end = size < TAIL_BYTES ? "" : new String(tail.array(), Integer.BYTES, MAGIC.length(), ISO_8859_1);
        if (!end.equals(MAGIC)) {
            throw new BadInputException(
                    end.equals("PARE")
                            ? "is encrypted, which is not supported. Decrypt it first."
                            : start.equals(MAGIC)
                                    ? "is cut short: it has no Parquet footer. Fetch or save it again."
                                    : "is not a Parquet file. Name its format with --from format=.");
        }
        int length = tail.getInt();
        if (length <= 0 || length > Math.min(MAX_BYTES, size - TAIL_BYTES)) {
            throw new IOException(
                    "its footer claims " + length + " bytes, and the limit is " + (MAX_BYTES >> 20) + " MB");
        }
        FileMetaData file = Util.readFileMetaData(
                new ByteArrayInputStream(content.read(size - TAIL_BYTES - length, length)), length);
        Map<String, String> notes = new HashMap<>();
        if (file.isSetKey_value_metadata()) {
            file.getKey_value_metadata().forEach(pair -> notes.put(pair.getKey(), pair.getValue()));
        }
        Schema schema = new Schema(file.getSchema().iterator(), asText, notes);
        List<Node> fields = schema.children(schema.elements.next(), "", 0, 0, 0);
        List<Group> groups = new ArrayList<>();
        for (RowGroup group : file.getRow_groups()) {
            if (group.getColumnsSize() != schema.leaves || group.getNum_rows() < 0) {
                throw new IOException("a row group does not match the schema");
            }
            groups.add(new Group(
                    group.getNum_rows(),
                    group.getColumns().stream().map(Footer::chunk).toList()));
        }
        return new Footer(fields, groups, expansion);
    }

    private static Chunk chunk(ColumnChunk chunk) {
        if (chunk.isSetCrypto_metadata()
                || (chunk.isSetFile_path() && !chunk.getFile_path().isEmpty())) {
            throw new BadInputException("has columns that are encrypted or in other files, which is not supported.");
        }
        ColumnMetaData column = chunk.getMeta_data();
        long dictionary = column.getDictionary_page_offset();
        long data = column.getData_page_offset();
        return new Chunk(
                dictionary > 0 && (dictionary < data || data == 0) ? dictionary : data,
                column.getNum_values(),
                column.getCodec());
    }

    /** Builds the tree that the footer lists depth first. */
    private static final class Schema {
        private final Iterator<SchemaElement> elements;
        private final Predicate<String> asText;
        private final Map<String, String> notes;
        private int leaves;

        Schema(Iterator<SchemaElement> elements, Predicate<String> asText, Map<String, String> notes) {
            this.elements = elements;
            this.asText = asText;
            this.notes = notes;
        }

        List<Node> children(SchemaElement group, String column, int definition, int repetition, int depth)
                throws IOException {
            if (depth > MAX_DEPTH) {
                throw new BadInputException("is nested more than " + MAX_DEPTH + " levels deep, which is the limit.");
            }
            if (group.getNum_children() <= 0) {
                throw new IOException("the group " + group.getName() + " has no fields");
            }
            List<Node> children = new ArrayList<>();
            for (int index = 0; index < group.getNum_children(); index++) {
                SchemaElement element = elements.next();
                children.add(node(element, depth == 0 ? element.getName() : column, definition, repetition, depth));
            }
            return children;
        }

        private Node node(SchemaElement element, String column, int aboveDefinition, int aboveRepetition, int depth)
                throws IOException {
            boolean repeated = element.getRepetition_type() == FieldRepetitionType.REPEATED;
            int definition = aboveDefinition + (element.getRepetition_type() == FieldRepetitionType.REQUIRED ? 0 : 1);
            int repetition = aboveRepetition + (repeated ? 1 : 0);
            int firstLeaf = leaves;
            if (element.isSetType() && element.getNum_children() == 0) {
                leaves++;
                Primitive primitive = Primitive.of(element, asText.test(column));
                Optional<DataType> original = Optional.ofNullable(
                                depth == 0 && primitive.meaning() == Kind.TEXT ? notes.get(TYPE_KEY + column) : null)
                        .flatMap(DataType::parse);
                return new Node(
                        element.getName(),
                        Node.Shape.PLAIN,
                        repeated,
                        definition,
                        repetition,
                        firstLeaf,
                        List.of(),
                        original.map(primitive::holding).orElse(primitive));
            }
            List<Node> children = children(element, column, definition, repetition, depth + 1);
            return new Node(
                    element.getName(),
                    shapeOf(element, children),
                    repeated,
                    definition,
                    repetition,
                    firstLeaf,
                    children,
                    null);
        }

        private static Node.Shape shapeOf(SchemaElement element, List<Node> children) {
            ConvertedType old = element.getConverted_type();
            boolean list = old == ConvertedType.LIST
                    || (element.isSetLogicalType() && element.getLogicalType().isSetLIST());
            boolean map = old == ConvertedType.MAP
                    || old == ConvertedType.MAP_KEY_VALUE
                    || (element.isSetLogicalType() && element.getLogicalType().isSetMAP());
            if (children.size() != 1 || !children.get(0).repeated() || !(list || map)) {
                return Node.Shape.PLAIN;
            }
            List<Node> pair = children.get(0).children();
            return map && pair.size() == 2 && pair.get(0).isFlat() ? Node.Shape.MAP : Node.Shape.LIST;
        }
    }
}
