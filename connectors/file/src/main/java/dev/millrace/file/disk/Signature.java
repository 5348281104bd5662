package dev.millrace.file.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.error.MillraceException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.HexFormat;

/**
 * What a file's first bytes say about it.
 *
 * @param markLength the length of its byte-order mark, or 0
 */
record Signature(Charset encoding, int markLength) {
    static final int BYTES = 512;

    // The longer of two marks that start alike comes first.
    private static final String[][] MARKS = {
        {"efbbbf", "UTF-8"},
        {"fffe0000", "UTF-32LE"},
        {"0000feff", "UTF-32BE"},
        {"fffe", "UTF-16LE"},
        {"feff", "UTF-16BE"}
    };
    private static final String[][] BINARY_FORMATS = {
        {"1f8b", "gzip"},
        {"28b52ffd", "zstd"},
        {"fd377a58", "xz"},
        {"504b0304", "zip or xlsx"},
        {"d0cf11e0", "xls"},
        {"5041523115", "Parquet"},
        {"53514c69746520666f726d6174203300", "SQLite"}
    };

    /**
     * Reads a byte-order mark, which overrules the stated encoding.
     *
     * @throws MillraceException if the file is plainly not text
     */
    static Signature of(Path path, byte[] head, Charset stated) {
        String hex = HexFormat.of().formatHex(head, 0, Math.min(head.length, 16));
        for (String[] mark : MARKS) {
            if (hex.startsWith(mark[0])) {
                return new Signature(Charset.forName(mark[1]), mark[0].length() / 2);
            }
        }
        for (String[] format : BINARY_FORMATS) {
            if (hex.startsWith(format[0])) {
                throw new MillraceException(
                        path + " holds " + format[1] + " data, not delimited text. Unpack it or export it as CSV.");
            }
        }
        if (stated.equals(UTF_8) && startsWithBinary(head)) {
            throw new MillraceException(path + " holds binary data, not delimited text. If it is UTF-16 without a"
                    + " byte-order mark, say so: --from encoding=utf-16le.");
        }
        return new Signature(stated, 0);
    }

    /** Values may hold any character, but a header has no NUL outside of quotes. */
    private static boolean startsWithBinary(byte[] head) {
        for (int at = 0; at < head.length && head[at] != '\n' && head[at] != '\r' && head[at] != '"'; at++) {
            if (head[at] == 0) {
                return true;
            }
        }
        return false;
    }
}
