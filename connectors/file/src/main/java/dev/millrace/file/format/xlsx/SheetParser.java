package dev.millrace.file.format.xlsx;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.parser.ContinuousParser;
import java.util.List;

/** Makes a row of each of a sheet's rows below the header. */
final class SheetParser extends ContinuousParser {
    private final XlsxFactory.Sheet sheet;

    SheetParser(XlsxFactory.Sheet sheet) {
        this.sheet = sheet;
    }

    static boolean isEmpty(List<SheetReader.Value> values) {
        return values.stream().allMatch(value -> value.text().length == 0);
    }

    @Override
    protected void run() {
        try (SheetReader reader = new SheetReader(input().content(), sheet.workbook())) {
            for (List<SheetReader.Value> values = reader.next(); values != null; values = reader.next()) {
                if (reader.line() > sheet.lastSkipped() && (sheet.workbook().ours() || !isEmpty(values))) {
                    values.forEach(this::put);
                    output().endRow(reader.line());
                }
            }
        }
    }

    private void put(SheetReader.Value value) {
        int field = value.column() - sheet.margin();

        boolean inTable = field >= 0 && field < columns().size();
        if (!inTable && value.text().length == 0) {
            return;
        }
        output().put(
                        inTable ? field : output().column("column_" + XlsxOutput.lettersOf(value.column())),
                        value.form(),
                        value.text(),
                        0,
                        value.text().length);
        if (value.oddity() == SheetReader.Oddity.UNCALCULATED) {
            output().refuseRow("the formula in column " + XlsxOutput.lettersOf(value.column())
                    + " has no saved value; open the workbook in a spreadsheet program and save it");
        } else if (value.oddity() == SheetReader.Oddity.ERROR) {
            String error = new String(value.text(), UTF_8);
            output().notice("has cells with the error " + error + ", which count as text unless --from 'null=" + error
                    + "' makes them NULL.");
        }
    }
}
