package dev.millrace.sql.sqlite.image;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.EncodedRows;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A database file in memory with one table, {@code rows}, whose columns have no types. It follows
 * <a href="https://www.sqlite.org/fileformat2.html">the file format</a>: page 1 is the header and the schema, records
 * fill leaf pages, long ones run on into overflow pages, and one interior page lists the leaves.
 */
public final class Image {
    /** The size past which no more may be added. The interior page then still has room for one more batch's leaves. */
    public static final int MAX_BYTES = 32 << 20;

    private static final int PAGE = 32 << 10;
    private static final int FILE_HEADER = 100;
    private static final int LEAF_HEADER = 8;
    private static final int INTERIOR_HEADER = 12;
    private static final byte LEAF = 13;
    private static final byte INTERIOR = 5;
    // How much of a record stays in its leaf, as the format prescribes.
    private static final int MAX_LOCAL = PAGE - 35;
    private static final int MIN_LOCAL = (PAGE - 12) * 32 / 255 - 23;
    private static final int OVERFLOW_BYTES = PAGE - Integer.BYTES;

    private final int width;
    private final ByteSink file = new ByteSink(4 * PAGE);
    private final List<Leaf> closedLeaves = new ArrayList<>();
    private int rows;
    // The page being filled: where it starts, where its header and next cell pointer are, and where its cells begin.
    private int page;
    private int header;
    private int pointer;
    private int content;

    private record Leaf(int number, int lastRow) {}

    public Image(int width) {
        this.width = width;
    }

    public int rows() {
        return rows;
    }

    public int bytes() {
        return rows == 0 ? 0 : file.size();
    }

    /** Adds what {@link Records#encode} made. */
    public void add(EncodedRows records) {
        byte[] bytes = records.bytes().array();
        for (int at = 0; at < records.bytes().size(); ) {
            int length = (int) Records.INT.get(bytes, at);
            if (rows == 0) {
                file.resize(0);
                newPage();
                open(newPage(), 0, LEAF);
            }
            addRecord(++rows, bytes, at + Integer.BYTES, length);
            at += Integer.BYTES + length;
        }
    }

    /** The file, which is valid until rows are added again. The array may run on past its last page. */
    public byte[] finish() {
        int root = number(page);
        if (!closedLeaves.isEmpty()) {
            open(newPage(), 0, INTERIOR);
            Records.INT.set(file.array(), header + LEAF_HEADER, root);
            for (Leaf leaf : closedLeaves) {
                int cell = addCell(Integer.BYTES + Records.varintLength(leaf.lastRow()));
                Records.INT.set(file.array(), cell, leaf.number());
                Records.putVarint(leaf.lastRow(), file.array(), cell + Integer.BYTES);
            }
            root = number(page);
        }
        putSchema(root);
        putFileHeader();
        closedLeaves.clear();
        rows = 0;
        return file.array();
    }

    private void addRecord(int rowId, byte[] record, int from, int length) {
        int local = length;
        if (length > MAX_LOCAL) {
            local = MIN_LOCAL + (length - MIN_LOCAL) % OVERFLOW_BYTES;
            local = local > MAX_LOCAL ? MIN_LOCAL : local;
        }
        int size = Records.varintLength(length)
                + Records.varintLength(rowId)
                + local
                + (local < length ? Integer.BYTES : 0);
        if (pointer + Short.BYTES > content - size) {
            closedLeaves.add(new Leaf(number(page), rowId - 1));
            open(newPage(), 0, LEAF);
        }
        int at = Records.putVarint(rowId, file.array(), Records.putVarint(length, file.array(), addCell(size)));
        System.arraycopy(record, from, file.array(), at, local);
        for (int link = at + local, done = local; done < length; done += OVERFLOW_BYTES) {
            int overflow = newPage();
            Records.INT.set(file.array(), link, number(overflow));
            System.arraycopy(
                    record,
                    from + done,
                    file.array(),
                    overflow + Integer.BYTES,
                    Math.min(OVERFLOW_BYTES, length - done));
            link = overflow;
        }
    }

    /** Makes room for a cell in the current page, and returns where it starts. */
    private int addCell(int size) {
        byte[] bytes = file.array();
        content -= size;
        Records.SHORT.set(bytes, pointer, (short) (content - page));
        pointer += Short.BYTES;
        Records.SHORT.set(bytes, header + 3, (short) ((short) Records.SHORT.get(bytes, header + 3) + 1));
        Records.SHORT.set(bytes, header + 5, (short) (content - page));
        return content;
    }

    /** Appends a page with its header zeroed, and returns where it starts. */
    private int newPage() {
        int start = file.size();
        Arrays.fill(file.reserve(PAGE), start, start + FILE_HEADER + INTERIOR_HEADER, (byte) 0);
        file.resize(start + PAGE);
        return start;
    }

    private void open(int start, int headerOffset, byte type) {
        page = start;
        header = start + headerOffset;
        pointer = header + (type == LEAF ? LEAF_HEADER : INTERIOR_HEADER);
        content = start + PAGE;
        file.array()[header] = type;
    }

    private static int number(int pageStart) {
        return pageStart / PAGE + 1;
    }

    private void putSchema(int root) {
        String columns =
                IntStream.range(0, width).mapToObj(index -> "c" + index).collect(joining(","));
        Vector rootPage = new Vector(DataType.of(Kind.INT64), 1, 0);
        rootPage.addLong(root);
        List<Vector> entry = List.of(
                text("table"), text("rows"), text("rows"), rootPage, text("CREATE TABLE rows(" + columns + ")"));
        ByteSink record = Records.encode(entry, 1).bytes();
        open(0, FILE_HEADER, LEAF);
        addRecord(1, record.array(), Integer.BYTES, record.size() - Integer.BYTES);
    }

    private static Vector text(String value) {
        Vector vector = new Vector(DataType.TEXT, 1, value.length());
        vector.data().put(value);
        vector.endBytes();
        return vector;
    }

    private void putFileHeader() {
        ByteBuffer.wrap(file.array())
                .put("SQLite format 3\0".getBytes(US_ASCII))
                .putShort((short) PAGE)
                // No write-ahead log, no reserved bytes, and the payload fractions that every file has.
                .put(new byte[] {1, 1, 0, 64, 32, 32})
                // The count of pages is believed because the change counter and its copy are both zero.
                .putInt(28, file.size() / PAGE)
                // The schema format, and UTF-8.
                .putInt(44, 4)
                .putInt(56, 1);
    }
}
