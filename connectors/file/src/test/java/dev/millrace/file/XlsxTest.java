package dev.millrace.file;

import static dev.millrace.file.Read.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.sdk.state.Mode;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.poi.ss.usermodel.Cell;
import org.apache.poi.ss.usermodel.CellStyle;
import org.apache.poi.ss.usermodel.CellType;
import org.apache.poi.ss.usermodel.Row;
import org.apache.poi.ss.usermodel.Sheet;
import org.apache.poi.ss.usermodel.Workbook;
import org.apache.poi.xssf.streaming.SXSSFWorkbook;
import org.apache.poi.xssf.usermodel.XSSFWorkbook;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Workbooks against Apache POI, which shares no code with us. */
class XlsxTest {
    @TempDir
    Path folder;

    private Read saved(Workbook workbook) throws IOException {
        Path file = folder.resolve("book.xlsx");
        try (workbook;
                OutputStream out = Files.newOutputStream(file)) {
            workbook.write(out);
        }
        return new Read(file);
    }

    private static Row add(Sheet sheet, int index, int margin, Object... values) {
        Row row = sheet.createRow(index);
        for (int column = 0; column < values.length; column++) {
            Cell cell = row.createCell(margin + column);
            if (values[column] instanceof String text && text.startsWith("=")) {
                cell.setCellFormula(text.substring(1));
            } else if (values[column] instanceof String text) {
                cell.setCellValue(text);
            } else if (values[column] instanceof Number number) {
                cell.setCellValue(number.doubleValue());
            } else if (values[column] instanceof LocalDateTime moment) {
                cell.setCellValue(moment);
            }
        }
        return row;
    }

    private static void format(Cell cell, String format) {
        Workbook workbook = cell.getSheet().getWorkbook();
        CellStyle style = workbook.createCellStyle();
        style.setDataFormat(workbook.createDataFormat().getFormat(format));
        cell.setCellStyle(style);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void datesAreTheSameInBothSystems(boolean from1904) throws IOException {
        XSSFWorkbook workbook = new XSSFWorkbook();
        workbook.getCTWorkbook().getWorkbookPr().setDate1904(from1904);
        Sheet sheet = workbook.createSheet();
        add(sheet, 0, 0, "day", "moment", "time", "span", "plain");
        Row row = add(
                sheet,
                1,
                0,
                LocalDateTime.parse("2026-01-31T00:00"),
                LocalDateTime.parse("2023-03-12T02:30:00.25"),
                0.75,
                1.5,
                45_000);
        List<String> formats = List.of("[$-407]d. mmmm yyyy", "m/d/yy h:mm", "h:mm AM/PM", "[h]:mm", "0 \"days\"");
        IntStream.range(0, formats.size()).forEach(column -> format(row.getCell(column), formats.get(column)));
        Read read = saved(workbook).run();

        assertThat(read.types())
                .containsExactly("day date", "moment timestamp", "time time", "span text", "plain int64");
        assertThat(read.rows)
                .containsExactly(row("2026-01-31", "2023-03-12 02:30:00.25", "18:00:00", "36:00:00", "45000"));
    }

    @Test
    void aSheetAsPeopleLayItOutReadsLikeACleanOneWithItsFormulasSavedValues() throws IOException {
        XSSFWorkbook workbook = new XSSFWorkbook();
        Sheet sheet = workbook.createSheet("Stock");
        add(sheet, 1, 1, "Stock report");
        add(sheet, 3, 1, " sku ", "price", "double", "label");
        add(sheet, 4, 1, "007", 1.1, "=C5*2", "=B5&\"x\"");
        add(sheet, 6, 1, "12", "2,25", "=2.25*2", "=1/0");
        workbook.getCreationHelper().createFormulaEvaluator().evaluateAll();
        add(sheet, 7, 1, "13", 3, "=C8*2");
        Read read = saved(workbook).with("null", "#DIV/0!").run();

        assertThat(read.types()).containsExactly("sku text", "price decimal", "double decimal(15,1)", "label text");
        assertThat(read.rows).containsExactly(row("007", "1.1", "2.2", "007x"), row("12", "2.25", "4.5", null));
        assertThat(read.rejects).singleElement().satisfies(reject -> {
            assertThat(reject.line()).isEqualTo(8);
            assertThat(reject.raw()).startsWith("13,3,=C8*2,,").contains("no saved value");
            assertThat(reject.reason()).contains("no saved value");
        });
    }

    @Test
    void aSheetIsChosenByNameOrNumberAndTheOthersAreNamed() throws IOException {
        XSSFWorkbook workbook = new XSSFWorkbook();
        for (String name : List.of("Hidden", "Orders", "Returns")) {
            add(workbook.createSheet(name), 0, 0, name);
        }
        workbook.setSheetHidden(0, true);
        Read first = saved(workbook).run();
        Path file = folder.resolve("book.xlsx");

        assertThat(first.table.columnNames()).containsExactly("Orders");
        assertThat(first.notices()).contains("Returns", "--from sheet=");
        assertThat(new Read(file).with("sheet", "returns").run().table.columnNames())
                .containsExactly("Returns");
        assertThat(new Read(file).with("sheet", "1").run().table.columnNames()).containsExactly("Hidden");
        assertThatThrownBy(() -> new Read(file).with("sheet", "Order").run())
                .hasMessageContaining("Did you mean Orders?");
    }

    @Test
    void moreSharedStringsThanAreKeptInMemoryAndALateCellBesideTheTableAreAllRead() throws IOException {
        Workbook workbook = new SXSSFWorkbook(new XSSFWorkbook(), 100, false, true);
        Sheet sheet = workbook.createSheet();
        Random random = new Random(1);
        List<String> texts = Stream.generate(() -> new BigInteger(12_000, random).toString(Character.MAX_RADIX))
                .limit(4500)
                .toList();
        add(sheet, 0, 0, "text", "earlier");
        IntStream.range(0, texts.size())
                .forEach(index -> add(
                        sheet,
                        index + 1,
                        0,
                        texts.get(index),
                        texts.get(index * 9 / 10),
                        index == 4000 ? "note" : null));
        Read read = saved(workbook).run();

        assertThat(read.table.columnNames()).containsExactly("text", "earlier", "column_C");
        assertThat(read.column(0)).isEqualTo(texts);
        assertThat(read.rows.get(4499).get(1)).isEqualTo(texts.get(4049));
    }

    @Test
    void whatWeWriteIsTypedWhereThatIsExactAndTextIsNeverAFormula() throws IOException {
        Path file = folder.resolve("out.xlsx");
        new Write(
                        file,
                        new MemoryState(),
                        Write.typed("text", "text", "int64", "int64", "timestamp", "date"),
                        Mode.MIRROR)
                .add("=1+1", " <a>\r\n_x0041_\u0001 ", "42", "9007199254740993", "2026-01-31 10:00:00.25", "1899-12-31")
                .publish();

        try (InputStream in = Files.newInputStream(file);
                Workbook workbook = new XSSFWorkbook(in)) {
            Row row = workbook.getSheet("out").getRow(1);
            assertThat(row.getCell(0).getCellType()).isEqualTo(CellType.STRING);
            assertThat(row.getCell(0).getStringCellValue()).isEqualTo("=1+1");
            assertThat(row.getCell(1).getStringCellValue()).isEqualTo(" <a>\r\n_x0041_\u0001 ");
            assertThat(row.getCell(2).getNumericCellValue()).isEqualTo(42);
            assertThat(row.getCell(3).getStringCellValue()).isEqualTo("9007199254740993");
            assertThat(row.getCell(4).getLocalDateTimeCellValue()).isEqualTo("2026-01-31T10:00:00.25");
            assertThat(row.getCell(5).getStringCellValue()).isEqualTo("1899-12-31");
        }
    }
}
