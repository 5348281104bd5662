package dev.millrace.file.format.xlsx;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.text.Ascii;
import dev.millrace.sdk.text.TextCodec;
import java.util.HexFormat;

/** Writes values as cells: as numbers, booleans and dates where a workbook holds them exactly, and otherwise as text. */
final class Cells {
    // In the order of the formats in the styles part.
    private static final String DATE = " s=\"1\"";
    private static final String TIME = " s=\"2\"";
    private static final String TIMESTAMP = " s=\"3\"";
    private static final String ALWAYS_TEXT = " s=\"4\"";
    private static final long MICROS_PER_DAY = Serials.MILLIS_PER_DAY * 1000;

    private Cells() {}

    /** Writes the rest of a cell, after its reference. The scratch space is overwritten. */
    static void put(Vector values, int row, TextCodec codec, ByteSink scratch, ByteSink out) {
        Kind kind = values.type().kind();
        long value = values.getLong(row);
        scratch.resize(0);
        codec.format(values, row, scratch);
        if (kind == Kind.BOOLEAN) {
            out.put(" t=\"b\"><v>" + value + "</v></c>");
        } else if (kind.isFloating()
                ? Double.isFinite(values.getDouble(row))
                : ((kind.isInteger() || kind == Kind.DECIMAL) && fitsDouble(scratch))) {
            out.put("><v>");
            out.put(scratch.array(), 0, scratch.size());
            out.put("</v></c>");
        } else if (kind == Kind.DATE && isInCalendar(value)) {
            out.put(DATE + "><v>" + (value + Serials.UNIX_EPOCH) + "</v></c>");
        } else if (kind == Kind.TIME && value % 1000 == 0 && value < MICROS_PER_DAY) {
            out.put(TIME + "><v>" + (double) value / MICROS_PER_DAY + "</v></c>");
        } else if (kind == Kind.TIMESTAMP && value % 1000 == 0 && isInCalendar(Math.floorDiv(value, MICROS_PER_DAY))) {
            long millis = value / 1000 + Serials.UNIX_EPOCH * Serials.MILLIS_PER_DAY;
            out.put(TIMESTAMP + "><v>" + (double) millis / Serials.MILLIS_PER_DAY + "</v></c>");
        } else {
            putText(scratch.array(), scratch.size(), out);
        }
    }

    private static boolean isInCalendar(long epochDay) {
        return epochDay >= Serials.FIRST_TRUE_DAY - Serials.UNIX_EPOCH
                && epochDay <= Serials.LAST_DAY - Serials.UNIX_EPOCH;
    }

    private static boolean fitsDouble(ByteSink number) {
        int digits = 0;
        for (int at = 0; at < number.size(); at++) {
            digits += Ascii.isDigit(number.array()[at]) ? 1 : 0;
        }
        return digits > 0 && digits <= DataType.DOUBLE_DIGITS;
    }

    /** A string cell is never a formula. The text format keeps one that looks like it from becoming one when it is edited. */
    static void putText(byte[] text, int length, ByteSink out) {
        out.put(length > 0 && "=+-@".indexOf(text[0]) >= 0 ? ALWAYS_TEXT : "");
        out.put(" t=\"inlineStr\"><is><t xml:space=\"preserve\">");
        for (int at = 0; at < length; at++) {
            byte letter = text[at];
            if (letter == '<' || letter == '>' || letter == '&') {
                out.put(letter == '<' ? "&lt;" : letter == '>' ? "&gt;" : "&amp;");
            } else if ((letter >= 0 && letter < ' ' && letter != '\n' && letter != '\t')
                    || (letter == '_' && at + 1 < length && text[at + 1] == 'x')) {
                out.put("_x00" + HexFormat.of().withUpperCase().toHexDigits(letter) + "_");
            } else if (letter == (byte) 0xEF && text[at + 1] == (byte) 0xBF && (text[at + 2] & 0xFE) == 0xBE) {
                // XML has no U+FFFE or U+FFFF.
                at += 2;
                out.put(text[at] == (byte) 0xBE ? "_xFFFE_" : "_xFFFF_");
            } else {
                out.put(letter);
            }
        }
        out.put("</t></is></c>");
    }
}
