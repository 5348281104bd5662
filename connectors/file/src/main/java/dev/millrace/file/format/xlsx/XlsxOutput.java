package dev.millrace.file.format.xlsx;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.file.encode.BinaryEncoder;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.text.Ascii;
import dev.millrace.sdk.text.TextCodec;
import java.io.IOException;
import java.io.OutputStream;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes a workbook with one sheet. */
public final class XlsxOutput implements BinaryEncoder {
    private static final int MAX_ROWS = 1_048_576;
    private static final int MAX_COLUMNS = 16_384;
    private static final int MAX_CELL_LENGTH = 32_767;
    private static final int MAX_NAME_LENGTH = 31;
    // Threads cannot know their rows' numbers, so they leave marks that XML never has.
    private static final int NEXT_ROW = 1;
    private static final int THIS_ROW = 2;

    private static final String DECLARATION = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
    private static final String SCHEMAS = "http://schemas.openxmlformats.org/";
    private static final String MAIN = " xmlns=\"" + SCHEMAS + "spreadsheetml/2006/main\"";
    private static final String LINKS = SCHEMAS + "officeDocument/2006/relationships";
    private static final String TYPES = "application/vnd.openxmlformats-officedocument.spreadsheetml.";
    private static final String STYLES = """
            <numFmts count="3"><numFmt numFmtId="164" formatCode="yyyy\\-mm\\-dd"/><numFmt numFmtId="165" formatCode="hh:mm:ss"/>\
            <numFmt numFmtId="166" formatCode="yyyy\\-mm\\-dd\\ hh:mm:ss"/></numFmts>\
            <fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>\
            <fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>\
            <borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>\
            <cellXfs count="5"><xf numFmtId="0"/><xf numFmtId="164" applyNumberFormat="1"/><xf numFmtId="165" applyNumberFormat="1"/>\
            <xf numFmtId="166" applyNumberFormat="1"/><xf numFmtId="49" applyNumberFormat="1" quotePrefix="1"/></cellXfs>\
            <cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>""";

    private final Table table;
    private final List<TextCodec> codecs;
    private final List<byte[]> openings;
    private final ByteSink numbered = new ByteSink(0);
    private @Nullable ZipOutputStream zip;
    private long line;

    public XlsxOutput(Table table) {
        this.table = table;
        if (table.columns().size() > MAX_COLUMNS) {
            throw tooLarge(MAX_COLUMNS + " columns");
        }
        codecs = table.types().stream().map(TextCodec::of).toList();
        openings = IntStream.range(0, codecs.size())
                .mapToObj(column -> ("<c r=\"" + lettersOf(column) + (char) THIS_ROW + "\"").getBytes(US_ASCII))
                .toList();
    }

    /** The name of a column, counted from 0. */
    static String lettersOf(int column) {
        return (column < 26 ? "" : lettersOf(column / 26 - 1)) + (char) ('A' + column % 26);
    }

    private MillraceException tooLarge(String limit) {
        return new MillraceException(table.name() + " does not fit in a sheet, which holds at most " + limit
                + ". Write less, or write CSV or Parquet.");
    }

    @Override
    public Map<Integer, String> unfit(Batch batch) {
        Map<Integer, String> unfit = new TreeMap<>();
        for (int index = 0; index < batch.width(); index++) {
            Vector values = batch.column(index);
            for (int row = 0; values.type().kind().isBytes() && row < batch.size(); row++) {
                if (values.end(row) - values.start(row) > MAX_CELL_LENGTH / 3
                        && requireNonNull(TextCodec.text(values, row)).length() > MAX_CELL_LENGTH) {
                    unfit.putIfAbsent(
                            row,
                            "column " + table.columns().get(index).name() + ": the value is longer than the "
                                    + MAX_CELL_LENGTH + " characters that a cell holds");
                }
            }
        }
        return unfit;
    }

    @Override
    public ByteSink encode(Batch batch) {
        ByteSink out = new ByteSink((int) batch.dataBytes() + 48 * batch.size() * batch.width());
        ByteSink scratch = new ByteSink(64);
        for (int row = 0; row < batch.size(); row++) {
            out.put("<row r=\"" + (char) NEXT_ROW + "\">");
            for (int index = 0; index < batch.width(); index++) {
                if (!batch.column(index).isNull(row)) {
                    out.put(openings.get(index));
                    Cells.put(batch.column(index), row, codecs.get(index), scratch, out);
                }
            }
            out.put("</row>");
        }
        return out;
    }

    @Override
    public void begin(OutputStream file) throws IOException {
        zip = new ZipOutputStream(file);
        zip.setLevel(Deflater.BEST_SPEED);
        String name = table.name()
                .name()
                .replaceFirst("(?i)\\.xlsx$", "")
                .replaceAll("[^\\p{L}\\p{N} ._-]|[^\\u0000-\\uFFFF]", "_");
        startPart(
                "[Content_Types].xml",
                "<Types xmlns=\"" + SCHEMAS + "package/2006/content-types\">"
                        + "<Default Extension=\"rels\" ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/>"
                        + "<Default Extension=\"xml\" ContentType=\"application/xml\"/>"
                        + override("workbook", "sheet.main") + override("worksheets/sheet1", "worksheet")
                        + override("styles", "styles") + "</Types>");
        startPart("_rels/.rels", links(link(1, "officeDocument", "xl/workbook.xml")));
        startPart(
                "xl/_rels/workbook.xml.rels",
                links(link(1, "worksheet", "worksheets/sheet1.xml") + link(2, "styles", "styles.xml")));
        startPart(
                "xl/workbook.xml",
                "<workbook" + MAIN + " xmlns:r=\"" + LINKS + "\"><fileVersion appName=\"" + Workbook.APPLICATION
                        + "\"/><sheets><sheet name=\"" + name.substring(0, Math.min(name.length(), MAX_NAME_LENGTH))
                        + "\" sheetId=\"1\" r:id=\"rId1\"/></sheets></workbook>");
        startPart("xl/styles.xml", "<styleSheet" + MAIN + ">" + STYLES + "</styleSheet>");
        // Wide enough that dates do not show as ####.
        startPart(
                "xl/worksheets/sheet1.xml",
                "<worksheet" + MAIN + "><cols><col min=\"1\" max=\"" + codecs.size()
                        + "\" width=\"20\" customWidth=\"1\"/></cols><sheetData>");
        ByteSink header = new ByteSink(256);
        header.put("<row r=\"" + (char) NEXT_ROW + "\">");
        for (int index = 0; index < codecs.size(); index++) {
            byte[] text = table.columns().get(index).name().getBytes(UTF_8);
            header.put(openings.get(index));
            Cells.putText(text, text.length, header);
        }
        header.put("</row>");
        write(header, 1);
    }

    private static String override(String part, String type) {
        return "<Override PartName=\"/xl/" + part + ".xml\" ContentType=\"" + TYPES + type + "+xml\"/>";
    }

    private static String links(String links) {
        return "<Relationships xmlns=\"" + SCHEMAS + "package/2006/relationships\">" + links + "</Relationships>";
    }

    private static String link(int id, String type, String target) {
        return "<Relationship Id=\"rId" + id + "\" Type=\"" + LINKS + "/" + type + "\" Target=\"" + target + "\"/>";
    }

    /** With a fixed time, so that the same rows make the same file. */
    private void startPart(String name, String xml) throws IOException {
        ZipEntry entry = new ZipEntry(name);
        entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
        requireNonNull(zip).putNextEntry(entry);
        zip.write((DECLARATION + xml).getBytes(UTF_8));
    }

    @Override
    public void write(ByteSink encoded, int rows) throws IOException {
        if (line + rows > MAX_ROWS) {
            throw tooLarge((MAX_ROWS - 1) + " rows and a header");
        }
        byte[] number = {};
        numbered.resize(0);
        for (int from = 0; from < encoded.size(); ) {
            int mark = Ascii.find(encoded.array(), from, encoded.size(), NEXT_ROW, THIS_ROW);
            numbered.put(encoded.array(), from, mark);
            if (mark < encoded.size()) {
                number = encoded.array()[mark] == NEXT_ROW
                        ? Long.toString(++line).getBytes(US_ASCII)
                        : number;
                numbered.put(number);
            }
            from = mark + 1;
        }
        requireNonNull(zip).write(numbered.array(), 0, numbered.size());
    }

    @Override
    public void finish() throws IOException {
        try (ZipOutputStream last = requireNonNull(zip)) {
            last.write("</sheetData></worksheet>".getBytes(US_ASCII));
        }
    }
}
