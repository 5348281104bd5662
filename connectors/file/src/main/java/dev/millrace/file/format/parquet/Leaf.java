package dev.millrace.file.format.parquet;

import static java.util.Objects.requireNonNull;

import dev.millrace.file.decode.Expansion;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.parser.Content;
import dev.millrace.sdk.schema.DataType;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.zip.CRC32;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridDecoder;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Steps through the entries of one column chunk, holding one page at a time. For one thread. */
final class Leaf {
    private static final int MAX_PAGE_BYTES = 256 << 20;
    private static final int MAX_HEADER_BYTES = 8 << 20;

    private final Content content;
    private final Node node;
    private final CompressionCodec codec;
    private final Expansion expansion;
    private final Primitive primitive;
    private final Values values;
    private final ColumnDescriptor descriptor;
    private final ByteSink packed;
    private final ByteSink page = new ByteSink(0);
    private final Map<Integer, byte[]> unfitInDictionary = new HashMap<>();
    private long offset;
    private long entriesLeft;
    private int entriesInPage;
    private Numbers repetitions = () -> 0;
    private Numbers definitions = () -> 0;
    private @Nullable Numbers ids;
    private @Nullable ValuesReader reader;
    private Vector dictionary;
    private int repetition;
    private int definition;

    private interface Numbers {
        int next() throws IOException;
    }

    /**
     * A leaf at its first entry.
     *
     * @param packed room for compressed pages, which the leaves of one thread may share
     */
    Leaf(Content content, Node node, Footer.Chunk chunk, Expansion expansion, ByteSink packed) throws IOException {
        this.content = content;
        this.node = node;
        this.expansion = expansion;
        this.packed = packed;
        codec = chunk.codec();
        offset = chunk.offset();
        entriesLeft = chunk.values() + 1;
        primitive = requireNonNull(node.primitive());
        values = new Values(primitive);
        dictionary = new Vector(primitive.type(), 0, 0);
        PrimitiveTypeName name = primitive.physical() == Type.BYTE_ARRAY
                ? PrimitiveTypeName.BINARY
                : PrimitiveTypeName.valueOf(primitive.physical().name());
        descriptor = new ColumnDescriptor(
                new String[] {node.name()},
                new PrimitiveType(
                        org.apache.parquet.schema.Type.Repetition.OPTIONAL, name, primitive.length(), node.name()),
                node.repetition(),
                node.definition());
        advance();
    }

    DataType type() {
        return primitive.type();
    }

    boolean isAtEnd() {
        return entriesLeft <= 0;
    }

    /** The repetition level of the current entry; 0 at the end. */
    int repetition() {
        return repetition;
    }

    int definition() {
        return definition;
    }

    /** Adds the current entry, as {@link Values#read} does, and moves on. */
    byte @Nullable [] take(Vector out) throws IOException {
        byte[] unfit = null;
        if (definition < node.definition()) {
            out.addNull();
        } else if (ids == null) {
            unfit = values.read(requireNonNull(reader), out);
        } else {
            int id = Objects.checkIndex(ids.next(), dictionary.size());
            out.addFrom(dictionary, id);
            unfit = unfitInDictionary.isEmpty() ? null : unfitInDictionary.get(id);
        }
        advance();
        return unfit;
    }

    /** Moves past an entry that has no value. */
    void advance() throws IOException {
        if (--entriesLeft <= 0) {
            if (entriesLeft < 0) {
                throw new IOException("column " + node.name() + " has too few values");
            }
            repetition = 0;
            definition = 0;
            return;
        }
        while (entriesInPage <= 0) {
            readPage();
        }
        entriesInPage--;
        repetition = node.repetition() == 0 ? 0 : repetitions.next();
        definition = node.definition() == 0 ? 0 : definitions.next();
    }

    private void readPage() throws IOException {
        PageHeader header = readHeader();
        int length = header.getCompressed_page_size();
        int size = header.getUncompressed_page_size();
        if (length < 0
                || size < 0
                || size > MAX_PAGE_BYTES
                || length > Math.min(MAX_PAGE_BYTES, content.size() - offset)) {
            throw new IOException(
                    "a page claims " + size + " bytes, and the limit is " + (MAX_PAGE_BYTES >> 20) + " MB");
        }
        expansion.check(length, size);
        byte[] bytes = packed.reserve(length);
        offset += content.read(offset, bytes, 0, length);
        CRC32 checksum = new CRC32();
        checksum.update(bytes, 0, header.isSetCrc() ? length : 0);
        if (header.isSetCrc() && (int) checksum.getValue() != header.getCrc()) {
            throw new IOException("a page of column " + node.name() + " does not match its checksum");
        }
        if (header.isSetDictionary_page_header()) {
            readDictionary(
                    header.getDictionary_page_header().getNum_values(), expand(codec, bytes, 0, length, size), size);
        } else if (header.isSetData_page_header()) {
            DataPageHeader data = header.getData_page_header();
            ByteBufferInputStream in = expand(codec, bytes, 0, length, size);
            entriesInPage = data.getNum_values();
            repetitions = levels(data.getRepetition_level_encoding(), ValuesType.REPETITION_LEVEL, in);
            definitions = levels(data.getDefinition_level_encoding(), ValuesType.DEFINITION_LEVEL, in);
            startValues(data.getEncoding(), in);
        } else if (header.isSetData_page_header_v2()) {
            DataPageHeaderV2 data = header.getData_page_header_v2();
            int split = data.getRepetition_levels_byte_length();
            int levels = Objects.checkFromIndexSize(split, data.getDefinition_levels_byte_length(), length)
                    + data.getDefinition_levels_byte_length();
            entriesInPage = data.getNum_values();
            repetitions = hybrid(
                    BytesUtils.getWidthFromMaxInt(node.repetition()),
                    new ByteArrayInputStream(Arrays.copyOf(bytes, split)));
            definitions = hybrid(
                    BytesUtils.getWidthFromMaxInt(node.definition()),
                    new ByteArrayInputStream(Arrays.copyOfRange(bytes, split, levels)));
            startValues(
                    data.getEncoding(),
                    expand(
                            data.isIs_compressed() ? codec : CompressionCodec.UNCOMPRESSED,
                            bytes,
                            levels,
                            length,
                            size - levels));
        }
    }

    /** A header does not say how long it is. */
    private PageHeader readHeader() throws IOException {
        for (int length = 256; ; length *= 8) {
            byte[] bytes = content.read(Objects.checkIndex(offset, content.size()), length);
            ByteArrayInputStream in = new ByteArrayInputStream(bytes);
            try {
                PageHeader header = Util.readPageHeader(in);
                offset += bytes.length - in.available();
                return header;
            } catch (IOException unreadable) {
                if (bytes.length < length || length >= MAX_HEADER_BYTES) {
                    throw new IOException("a page's header cannot be read", unreadable);
                }
            }
        }
    }

    private ByteBufferInputStream expand(CompressionCodec with, byte[] bytes, int from, int to, int size)
            throws IOException {
        Codecs.decompress(with, bytes, from, to, page.reserve(size), size);
        return ByteBufferInputStream.wrap(ByteBuffer.wrap(page.array(), 0, size));
    }

    /** Each value is converted once, however often it is used. */
    private void readDictionary(int count, ByteBufferInputStream in, int size) throws IOException {
        ValuesReader plain = Encoding.PLAIN.getValuesReader(descriptor, ValuesType.VALUES);
        plain.initFromPage(count, in);
        dictionary = new Vector(primitive.type(), Objects.checkIndex(count, size + 3), 0);
        for (int id = 0; id < count; id++) {
            byte[] unfit = values.read(plain, dictionary);
            if (unfit != null) {
                unfitInDictionary.put(id, unfit);
            }
        }
    }

    private Numbers levels(org.apache.parquet.format.Encoding encoding, ValuesType type, ByteBufferInputStream in)
            throws IOException {
        ValuesReader levels = Encoding.valueOf(encoding.name()).getValuesReader(descriptor, type);
        levels.initFromPage(entriesInPage, in);
        return levels::readInteger;
    }

    private static Numbers hybrid(int bits, InputStream in) {
        return new RunLengthBitPackingHybridDecoder(bits, in)::readInt;
    }

    private void startValues(org.apache.parquet.format.Encoding stored, ByteBufferInputStream in) throws IOException {
        Encoding encoding = Encoding.valueOf(stored.name());
        ids = null;
        reader = null;
        if (encoding.usesDictionary()) {
            ids = hybrid(in.available() > 0 ? in.read() : 0, in);
        } else if (in.available() > 0) {
            reader = encoding.getValuesReader(descriptor, ValuesType.VALUES);
            reader.initFromPage(entriesInPage, in);
        }
    }
}
