package dev.millrace.sql.sqlite;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.text.TextCodec;
import dev.millrace.sdk.text.Utf8;
import java.sql.SQLException;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Reads one column's cells as one type, whatever their storage class. For one thread. */
final class CellReader {
    private static final TextCodec INTEGERS = TextCodec.of(DataType.of(Kind.INT64));
    private static final TextCodec REALS = TextCodec.of(DataType.of(Kind.DOUBLE));

    private final String name;
    private final DataType type;
    private final TextCodec codec;
    private final ByteSink text = new ByteSink(64);

    CellReader(String name, DataType type) {
        this.name = name;
        this.type = type;
        codec = TextCodec.of(type);
    }

    /** Adds the cell's value and returns null, or adds NULL and returns why the value does not fit. */
    @Nullable
    String read(Cursor cursor, int column, Cursor.StorageClass stored, Vector out) throws SQLException {
        Kind kind = type.kind();
        if (stored == Cursor.StorageClass.NULL) {
            out.addNull();
        } else if (stored == Cursor.StorageClass.INTEGER && kind == Kind.INT64) {
            out.addLong(cursor.integer(column));
        } else if (stored == Cursor.StorageClass.REAL && kind == Kind.DOUBLE) {
            out.addDouble(cursor.real(column));
        } else if (kind == Kind.BINARY && (stored == Cursor.StorageClass.BLOB || stored == Cursor.StorageClass.TEXT)) {
            out.data().put(stored == Cursor.StorageClass.BLOB ? cursor.blob(column) : cursor.text(column));
            out.endBytes();
        } else if (kind == Kind.NATIVE) {
            return readVerbatim(cursor, column, stored, out);
        } else {
            spell(cursor, column, stored, text);
            padToScale(stored);
            return explain(
                    stored == Cursor.StorageClass.BLOB
                            ? "is a blob, not " + type
                            : codec.parse(text.array(), 0, text.size(), out),
                    out);
        }
        return null;
    }

    /** Replaces {@code out} with the text of a cell that is not NULL. */
    static void spell(Cursor cursor, int column, Cursor.StorageClass stored, ByteSink out) throws SQLException {
        out.resize(0);
        if (stored == Cursor.StorageClass.TEXT) {
            out.put(cursor.text(column));
        } else if (stored == Cursor.StorageClass.BLOB) {
            out.put("\\x" + HexFormat.of().formatHex(cursor.blob(column)));
        } else {
            boolean whole = stored == Cursor.StorageClass.INTEGER;
            Vector number = new Vector(DataType.of(Kind.INT64), 1, 0);
            number.addLong(whole ? cursor.integer(column) : Double.doubleToRawLongBits(cursor.real(column)));
            (whole ? INTEGERS : REALS).format(number, 0, out);
        }
    }

    private @Nullable String readVerbatim(Cursor cursor, int column, Cursor.StorageClass stored, Vector out)
            throws SQLException {
        switch (stored) {
            case INTEGER -> Verbatim.putNumber(cursor.integer(column), out);
            case REAL -> Verbatim.putNumber(cursor.real(column), out);
            case BLOB -> Verbatim.putBlob(cursor.blob(column), out);
            default -> {
                byte[] bytes = cursor.text(column);
                if (Utf8.length(bytes, 0, bytes.length) < 0) {
                    spell(cursor, column, stored, text);
                    return explain("is not valid UTF-8", out);
                }
                Verbatim.putText(bytes, out);
            }
        }
        return null;
    }

    /** A number has lost the trailing zeros that its column's scale implies. */
    private void padToScale(Cursor.StorageClass stored) {
        if (type.kind() != Kind.DECIMAL || type.scale() <= 0 || stored == Cursor.StorageClass.TEXT) {
            return;
        }
        int point = text.size();
        for (int at = 0; at < text.size(); at++) {
            if (text.array()[at] > '9') {
                return;
            }
            point = text.array()[at] == '.' ? at : point;
        }
        if (point == text.size()) {
            text.put('.');
        }
        while (text.size() - point <= type.scale()) {
            text.put('0');
        }
    }

    private @Nullable String explain(@Nullable String problem, Vector out) {
        if (problem == null) {
            return null;
        }
        out.addNull();
        return TextCodec.reason(name, text.array(), 0, text.size(), problem);
    }
}
