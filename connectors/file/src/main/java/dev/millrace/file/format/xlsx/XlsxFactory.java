package dev.millrace.file.format.xlsx;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.file.decode.Expansion;
import dev.millrace.file.format.header.Cell;
import dev.millrace.file.format.header.Header;
import dev.millrace.file.format.header.HeaderSearch;
import dev.millrace.file.format.header.Row;
import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.parser.BadInputException;
import dev.millrace.sdk.parser.Content;
import dev.millrace.sdk.parser.Layout;
import dev.millrace.sdk.parser.Parser;
import dev.millrace.sdk.parser.ParserFactory;
import dev.millrace.sdk.parser.Planning;
import dev.millrace.sdk.schema.Column;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads one sheet of a workbook, with the values that its formulas had when it was saved. */
public final class XlsxFactory implements ParserFactory<XlsxFactory.Sheet> {
    private static final Option SHEET = Option.of(
            "sheet", Option.Type.TEXT, "Sheet", "The name or number of the sheet to read. Default: the first.", null);
    private static final int FIRST_ROWS = 100;

    /**
     * A sheet's table.
     *
     * @param margin how many empty columns are to its left
     * @param lastSkipped the number of the last row that holds no data
     */
    record Sheet(Workbook workbook, Header header, int margin, long lastSkipped, Map<String, String> detected)
            implements Serializable {}

    @Override
    public Nature nature() {
        return Nature.INDEXED;
    }

    @Override
    public List<Option> parameters() {
        return List.of(SHEET, Header.HEADER, Header.SKIP, Expansion.OPTION);
    }

    @Override
    public Sheet plan(Planning planning) {
        Options options = planning.parameters();
        Workbook workbook = Workbook.open(planning.content(), options.text(SHEET), Expansion.of(options));
        String others = workbook.otherSheets().isEmpty()
                ? ""
                : " To read another (" + String.join(", ", workbook.otherSheets()) + "), use --from sheet=NAME.";
        if (options.text(SHEET).isEmpty() && !others.isEmpty()) {
            planning.notice("read only the sheet " + workbook.sheetName() + "." + others);
        }
        Optional<Integer> skip = options.integer(Header.SKIP);
        Map<Long, List<SheetReader.Value>> first = readFirst(planning.content(), workbook, skip.orElse(0));
        if (first.isEmpty()) {
            throw new BadInputException("is empty in its sheet " + workbook.sheetName() + "." + others);
        }
        int margin = first.values().stream()
                .mapToInt(values -> values.get(0).column())
                .min()
                .orElseThrow();
        int width = first.values().stream()
                        .mapToInt(values -> values.get(values.size() - 1).column() + 1)
                        .max()
                        .orElseThrow()
                - margin;
        Map<String, String> detected = new LinkedHashMap<>(Map.of(SHEET.name(), workbook.sheetName()));
        if (!options.flag(Header.HEADER).orElseThrow()) {
            return new Sheet(workbook, Header.missing(width, planning.target()), margin, skip.orElse(0), detected);
        }
        List<Row> rows = first.entrySet().stream()
                .map(row -> new Row(row.getKey(), cells(row.getValue(), margin, width, workbook.ours()), width))
                .toList();
        int index = 0;
        if (skip.isEmpty() && !workbook.ours()) {
            index = HeaderSearch.find(rows);
            HeaderSearch.announce(rows, index, planning::notice);
        }
        detected.put(Header.SKIP.name(), Long.toString(rows.get(index).line() - 1));
        return new Sheet(
                workbook,
                Header.of(rows.get(index).cells(), workbook.ours()),
                margin,
                rows.get(index).line(),
                detected);
    }

    private static Map<Long, List<SheetReader.Value>> readFirst(Content content, Workbook workbook, int skip) {
        Map<Long, List<SheetReader.Value>> rows = new LinkedHashMap<>();
        try (SheetReader reader = new SheetReader(content, workbook)) {
            for (List<SheetReader.Value> values; rows.size() < FIRST_ROWS && (values = reader.next()) != null; ) {
                if (reader.line() > skip && !SheetParser.isEmpty(values)) {
                    rows.put(reader.line(), values);
                }
            }
        }
        return rows;
    }

    private static List<Cell> cells(List<SheetReader.Value> values, int margin, int width, boolean verbatim) {
        List<Cell> cells = new ArrayList<>(Collections.nCopies(width, new Cell("", false)));
        values.forEach(value ->
                cells.set(value.column() - margin, new Cell(new String(value.text(), UTF_8), verbatim)));
        return cells;
    }

    @Override
    public List<Column> columns(Sheet sheet, List<Column> target) {
        return sheet.header().columns();
    }

    @Override
    public Layout layout(Sheet sheet) {
        return new Layout(
                0, 1, sheet.workbook().sheetName(), sheet.detected(), Set.of(Layout.Trait.OPEN_COLUMNS), null);
    }

    @Override
    public Parser prepare(Sheet sheet) {
        return new SheetParser(sheet);
    }
}
