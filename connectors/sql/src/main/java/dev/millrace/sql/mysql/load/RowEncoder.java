package dev.millrace.sql.mysql.load;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.text.Ascii;
import dev.millrace.sdk.text.TextCodec;
import dev.millrace.sql.mysql.catalog.MysqlType;
import java.util.List;
import java.util.stream.IntStream;

/** Writes batches as the lines of LOAD DATA, or as the rows of an INSERT, which escape text alike. */
final class RowEncoder {
    private static final byte[] DIGITS = "0123456789abcdef".getBytes(US_ASCII);
    private static final byte[] NULL_LINE = {'\\', 'N'};
    private static final byte[] NULL_SQL = "NULL".getBytes(US_ASCII);

    /** How a column's values are written. */
    enum Form {
        /** As a codec formats them, which needs no escapes. */
        PLAIN,
        TEXT,
        /** As hexadecimal digits, since the server would take bytes for text. */
        HEX,
        /** As a number, which a BIT column would otherwise take for its bytes. */
        BITS,
        /** With four digits, since 0 alone means 2000. */
        YEAR
    }

    private final boolean sql;
    private final Form[] forms;
    private final TextCodec[] codecs;

    /** An encoder of INSERT's rows if {@code sql}, each after a comma, and otherwise of lines. */
    RowEncoder(List<Column> columns, List<MysqlType> stored, boolean sql) {
        this.sql = sql;
        forms = IntStream.range(0, columns.size())
                .mapToObj(index -> form(columns.get(index).type().kind(), stored.get(index)))
                .toArray(Form[]::new);
        codecs = columns.stream().map(column -> codec(column.type().kind())).toArray(TextCodec[]::new);
    }

    Form form(int column) {
        return forms[column];
    }

    private static Form form(Kind kind, MysqlType stored) {
        if (stored.is("bit", "year")) {
            return stored.is("bit") ? Form.BITS : Form.YEAR;
        }
        return switch (kind) {
            case TEXT, JSON, NATIVE -> Form.TEXT;
            case BINARY -> Form.HEX;
            default -> Form.PLAIN;
        };
    }

    /** Sessions are in UTC. The server reads a float's digits as a double, and would then round them a second time. */
    private static TextCodec codec(Kind kind) {
        return TextCodec.of(DataType.of(
                switch (kind) {
                    case BOOLEAN -> Kind.INT16;
                    case TIMESTAMPTZ -> Kind.TIMESTAMP;
                    case FLOAT -> Kind.DOUBLE;
                    default -> kind;
                }));
    }

    void encode(Batch batch, int row, ByteSink out) {
        for (int column = 0; column < forms.length; column++) {
            Vector values = batch.column(column);
            if (sql) {
                out.put(',');
                if (column == 0) {
                    out.put('(');
                }
            } else if (column > 0) {
                out.put('\t');
            }
            if (values.isNull(row)) {
                out.put(sql ? NULL_SQL : NULL_LINE);
            } else if (!sql || forms[column] == Form.BITS) {
                put(column, values, row, out);
            } else {
                out.put(forms[column] == Form.HEX ? 'X' : ' ');
                out.put('\'');
                put(column, values, row, out);
                out.put('\'');
            }
        }
        out.put(sql ? ')' : '\n');
    }

    private void put(int column, Vector values, int row, ByteSink out) {
        switch (forms[column]) {
            case TEXT -> escape(values.bytes(), values.start(row), values.end(row), out);
            case HEX -> hex(values.bytes(), values.start(row), values.end(row), out);
            case YEAR -> Ascii.putDigits(values.getLong(row), 4, out);
            default -> codecs[column].format(values, row, out);
        }
    }

    private static void escape(byte[] text, int from, int to, ByteSink out) {
        for (int at = from; at < to; ) {
            int next = Math.min(to, Ascii.findOrControl(text, at, to, '\\', '\''));
            out.put(text, at, next);
            if (next < to) {
                out.put('\\');
                out.put(text[next] == '\n' ? 'n' : text[next] == '\t' ? 't' : text[next] == 0 ? '0' : text[next]);
            }
            at = next + 1;
        }
    }

    private static void hex(byte[] bytes, int from, int to, ByteSink out) {
        byte[] room = out.reserve(2 * (to - from));
        int size = out.size();
        for (int at = from; at < to; at++) {
            room[size++] = DIGITS[bytes[at] >> 4 & 0xF];
            room[size++] = DIGITS[bytes[at] & 0xF];
        }
        out.resize(size);
    }
}
