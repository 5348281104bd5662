package dev.millrace.file.format.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.millrace.file.encode.BinaryEncoder;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.schema.Table;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/** Writes Parquet. Threads make a compressed page of each column of a batch, and the writer only sorts them into groups. */
public final class ParquetOutput implements BinaryEncoder {
    private static final Option CODEC = Option.of(
            "codec",
            Option.Type.TEXT,
            "Codec",
            "How Parquet pages are compressed: snappy, zstd, gzip or none.",
            "snappy");

    public static final List<Option> OPTIONS = List.of(CODEC);

    private static final long GROUP_ROWS = 512 << 10;
    private static final long GROUP_BYTES =
            Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 32);
    // An encoded batch starts with this for each page: its length, its length before compression, and its range.
    private static final int SUMMARY_BYTES = 5 * Long.BYTES;

    private final List<ColumnWriter> columns;
    private final CompressionCodec codec;
    private final List<ByteBuffer> batches = new ArrayList<>();
    private final List<RowGroup> groups = new ArrayList<>();
    private OutputStream out = OutputStream.nullOutputStream();
    private long offset;
    private long heldRows;
    private long heldBytes;

    public ParquetOutput(Table table, Options options, Consumer<String> notices) {
        columns = table.columns().stream().map(ColumnWriter::new).toList();
        String name = options.text(CODEC).orElseThrow();
        codec = switch (name) {
            case "snappy" -> CompressionCodec.SNAPPY;
            case "zstd" -> CompressionCodec.ZSTD;
            case "gzip" -> CompressionCodec.GZIP;
            case "none" -> CompressionCodec.UNCOMPRESSED;
            default -> throw CODEC.invalid(name, "snappy, zstd, gzip or none");
        };
        columns.stream()
                .filter(ColumnWriter::isDecimalAsText)
                .forEach(column -> notices.accept("Column " + column.name() + " of " + table.name()
                        + " is written as text, since a Parquet decimal has at most 38 digits and a"
                        + " fixed scale. To choose them, use --type '" + column.name() + "=decimal(38,9)'."));
    }

    @Override
    public Map<Integer, String> unfit(Batch batch) {
        Map<Integer, String> unfit = new TreeMap<>();
        for (int index = 0; index < columns.size(); index++) {
            columns.get(index).check(batch.column(index), unfit);
        }
        return unfit;
    }

    @Override
    public ByteSink encode(Batch batch) {
        ByteBuffer summaries = ByteBuffer.allocate(SUMMARY_BYTES * columns.size());
        ByteArrayOutputStream pages = new ByteArrayOutputStream(
                (int) batch.dataBytes() + 4 * batch.size() * batch.width() + summaries.capacity());
        pages.writeBytes(summaries.array());
        ByteSink plain = new ByteSink(0);
        try (Codecs.Packer packer = new Codecs.Packer(codec)) {
            for (int index = 0; index < columns.size(); index++) {
                ColumnWriter.Range range = new ColumnWriter.Range();
                plain.resize(0);
                columns.get(index).encode(batch.column(index), plain, range);
                ByteSink packed = packer.pack(plain);
                CRC32 checksum = new CRC32();
                checksum.update(packed.array(), 0, packed.size());
                int start = pages.size();
                Util.writePageHeader(
                        new PageHeader(PageType.DATA_PAGE, plain.size(), packed.size())
                                .setCrc((int) checksum.getValue())
                                .setData_page_header(
                                        new DataPageHeader(batch.size(), Encoding.PLAIN, Encoding.RLE, Encoding.RLE)),
                        pages);
                int header = pages.size() - start;
                pages.write(packed.array(), 0, packed.size());
                summaries
                        .putLong((long) header + packed.size())
                        .putLong((long) header + plain.size())
                        .putLong(range.least)
                        .putLong(range.greatest)
                        .putLong(range.nulls);
            }
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return ByteSink.of(
                ByteBuffer.wrap(pages.toByteArray()).put(summaries.flip()).array());
    }

    @Override
    public void begin(OutputStream file) throws IOException {
        out = file;
        out.write(Footer.MAGIC.getBytes(US_ASCII));
        offset = Footer.MAGIC.length();
    }

    @Override
    public void write(ByteSink encoded, int rows) throws IOException {
        batches.add(ByteBuffer.wrap(encoded.array()).position(SUMMARY_BYTES * columns.size()));
        heldRows += rows;
        heldBytes += encoded.size();
        if (heldRows >= GROUP_ROWS || heldBytes >= GROUP_BYTES) {
            writeGroup();
        }
    }

    private void writeGroup() throws IOException {
        List<ColumnChunk> chunks = new ArrayList<>();
        for (int index = 0; index < columns.size(); index++) {
            chunks.add(new ColumnChunk(offset).setMeta_data(writeChunk(index)));
        }
        groups.add(new RowGroup(
                chunks,
                chunks.stream()
                        .mapToLong(chunk -> chunk.getMeta_data().getTotal_uncompressed_size())
                        .sum(),
                heldRows));
        batches.clear();
        heldRows = 0;
        heldBytes = 0;
    }

    private ColumnMetaData writeChunk(int index) throws IOException {
        ColumnWriter column = columns.get(index);
        ColumnWriter.Range range = new ColumnWriter.Range();
        long start = offset;
        long expanded = 0;
        for (ByteBuffer batch : batches) {
            ByteBuffer summary = batch.slice(SUMMARY_BYTES * index, SUMMARY_BYTES);
            int length = (int) summary.getLong();
            expanded += summary.getLong();
            range.least = Math.min(range.least, summary.getLong());
            range.greatest = Math.max(range.greatest, summary.getLong());
            range.nulls += summary.getLong();
            out.write(batch.array(), batch.arrayOffset() + batch.position(), length);
            batch.position(batch.position() + length);
            offset += length;
        }
        Statistics statistics = new Statistics().setNull_count(range.nulls);
        if (column.hasRange() && range.nulls < heldRows) {
            int width = column.physical() == Type.INT32 ? Integer.BYTES : Long.BYTES;
            statistics.setMin_value(littleEndian(range.least, width)).setMax_value(littleEndian(range.greatest, width));
        }
        return new ColumnMetaData(
                        column.physical(),
                        List.of(Encoding.PLAIN, Encoding.RLE),
                        List.of(column.name()),
                        codec,
                        heldRows,
                        expanded,
                        offset - start,
                        start)
                .setStatistics(statistics);
    }

    private static byte[] littleEndian(long value, int width) {
        return Arrays.copyOf(
                ByteBuffer.allocate(Long.BYTES)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .putLong(value)
                        .array(),
                width);
    }

    @Override
    public void finish() throws IOException {
        if (heldRows > 0) {
            writeGroup();
        }
        List<SchemaElement> schema =
                new ArrayList<>(List.of(new SchemaElement("schema").setNum_children(columns.size())));
        columns.forEach(column -> schema.add(column.element()));
        ByteArrayOutputStream footer = new ByteArrayOutputStream();
        Util.writeFileMetaData(
                new FileMetaData(
                                1,
                                schema,
                                groups.stream().mapToLong(RowGroup::getNum_rows).sum(),
                                groups)
                        .setCreated_by("millrace version 1")
                        .setColumn_orders(
                                Collections.nCopies(columns.size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())))
                        .setKey_value_metadata(columns.stream()
                                .filter(ColumnWriter::isDecimalAsText)
                                .map(column -> new KeyValue(Footer.TYPE_KEY + column.name()).setValue("decimal"))
                                .toList()),
                footer);
        footer.writeTo(out);
        out.write(littleEndian(footer.size(), Integer.BYTES));
        out.write(Footer.MAGIC.getBytes(US_ASCII));
        out.flush();
    }
}
