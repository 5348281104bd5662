package dev.millrace.file.format.xlsx;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.parser.BadInputException;
import dev.millrace.sdk.parser.Content;
import dev.millrace.sdk.parser.Form;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.text.TextCodec;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Steps through a sheet's rows. For one thread. */
final class SheetReader implements AutoCloseable {
    private static final int MAX_COLUMNS = 16_384;
    private static final TextCodec DOUBLES = TextCodec.of(DataType.of(Kind.DOUBLE));

    private final Workbook workbook;
    private final SharedStrings strings;
    private final Part part;
    private long line;

    /** What a cell is, besides its value. */
    enum Oddity {
        NONE,
        ERROR,
        /** A formula whose result was not saved. The text is the formula. */
        UNCALCULATED
    }

    /** A cell that has a value. Columns count from 0. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Value(int column, Form form, byte[] text, Oddity oddity) {}

    SheetReader(Content content, Workbook workbook) {
        this.workbook = workbook;
        part = new Part(content, workbook.sheet(), workbook.expansion());
        strings = new SharedStrings(content, workbook);
    }

    /** The number of the row that was read last, from 1. */
    long line() {
        return line;
    }

    /** The next row, or null at the end. */
    @Nullable
    List<Value> next() {
        if (!part.find("row", "sheetData")) {
            part.drain();
            strings.verify();
            return null;
        }
        try {
            line = part.attribute("r").isEmpty() ? line + 1 : Long.parseLong(part.attribute("r"));
            List<Value> values = new ArrayList<>();
            for (int column = -1; part.find("c", "row"); ) {
                column = columnOf(part.attribute("r"), column + 1);
                Value value = readCell(column);
                if (value != null) {
                    values.add(value);
                }
            }
            return values;
        } catch (NumberFormatException flaw) {
            throw new BadInputException(
                    "is damaged in row " + line + ": a cell's number or place cannot be read. Fetch or save it again.");
        }
    }

    private static int columnOf(String reference, int next) {
        int column = 0;
        for (int at = 0; at < Math.min(4, reference.length()) && reference.charAt(at) >= 'A'; at++) {
            column = column * 26 + reference.charAt(at) - 'A' + 1;
        }
        column = column == 0 ? next : column - 1;
        if (column < next || column >= MAX_COLUMNS) {
            throw new NumberFormatException();
        }
        return column;
    }

    private @Nullable Value readCell(int column) {
        String type = part.attribute("t");
        String style = part.attribute("s");
        String text = null;
        String formula = null;
        for (String element = part.next("c"); element != null; element = part.next("c")) {
            switch (element) {
                case "v" -> text = Part.unescape(part.text());
                case "is" -> text = part.richText(element);
                case "f" -> formula = part.text();
                default -> {}
            }
        }
        if (text == null || (text.isEmpty() && !type.equals("str") && !type.equals("inlineStr"))) {
            return formula == null ? null : value(column, Form.TEXT, "=" + formula, Oddity.UNCALCULATED);
        }
        return switch (type) {
            case "s" -> words(column, strings.get(Integer.parseInt(text.strip())), Oddity.NONE);
            case "str", "inlineStr" -> words(column, text.getBytes(UTF_8), Oddity.NONE);
            case "e" -> words(column, text.getBytes(UTF_8), Oddity.ERROR);
            case "b" ->
                value(column, Form.LITERAL, Boolean.toString(text.equals("1") || text.equals("true")), Oddity.NONE);
            case "d" -> value(column, Form.LITERAL, text, Oddity.NONE);
            default ->
                value(column, Form.LITERAL, number(text, style.isEmpty() ? 0 : Integer.parseInt(style)), Oddity.NONE);
        };
    }

    /** People's workbooks have numbers and dates in text cells, as they were typed or pasted. Ours mean them as text. */
    private Value words(int column, byte[] text, Oddity oddity) {
        return new Value(
                column, workbook.ours() ? Form.TEXT : text.length == 0 ? Form.QUOTED : Form.PLAIN, text, oddity);
    }

    private String number(String text, int styleIndex) {
        Style style = styleIndex >= 0 && styleIndex < workbook.styles().size()
                ? workbook.styles().get(styleIndex)
                : Style.NUMBER;
        String moment =
                style == Style.NUMBER ? null : Serials.text(Double.parseDouble(text), style, workbook.from1904());
        boolean untidy = text.length() > DataType.DOUBLE_DIGITS || text.endsWith("0") || text.contains("E");
        if (moment != null || !untidy || !text.contains(".")) {
            return moment != null ? moment : text;
        }
        // Excel saves 1.1 as 1.1000000000000001, and other programs 7 as 7.0.
        Vector value = new Vector(DataType.of(Kind.DOUBLE), 1, 0);
        value.addDouble(Double.parseDouble(text));
        ByteSink shortest = new ByteSink(24);
        DOUBLES.format(value, 0, shortest);
        return shortest.toString();
    }

    private static Value value(int column, Form form, String text, Oddity oddity) {
        return new Value(column, form, text.getBytes(UTF_8), oddity);
    }

    @Override
    public void close() {
        try (part) {
            strings.close();
        }
    }
}
