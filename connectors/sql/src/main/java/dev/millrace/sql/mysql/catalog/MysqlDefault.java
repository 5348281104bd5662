package dev.millrace.sql.mysql.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.structure.Caveat;
import dev.millrace.sdk.structure.Default;
import dev.millrace.sdk.structure.Structure;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.structure.Defaults;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes sense of what the catalogue says of one column's default. MariaDB gives SQL, and MySQL a literal's bare text. */
record MysqlDefault(Session session, Server server, String table, String column, MysqlType type) {
    private static final Pattern STRING = Pattern.compile("(?:_\\w+)?'((?:[^'\\\\]++|''|\\\\.)*+)'", Pattern.DOTALL);
    private static final Pattern ENCODED = Pattern.compile("convert\\((?:X'|0x)(\\p{XDigit}+)'? using utf8mb4\\)");
    private static final Pattern BITS = Pattern.compile("b'([01]+)'");

    /** Adds the default to a structure, given whether MySQL calls it {@code generated}. */
    void read(String stored, boolean generated, Structure.Builder structure) {
        Matcher bits = BITS.matcher(stored);
        String sql =
                server.mariaDb() || generated ? MysqlStructures.expression(server, stored) : Spelling.literal(stored);
        Matcher string = STRING.matcher(sql);
        Matcher encoded = ENCODED.matcher(sql);
        if (type.is("bit") && bits.matches()) {
            structure.add(
                    column, new Default(Default.Form.LITERAL, new BigInteger(bits.group(1), 2).toString(), stored));
        } else if (encoded.matches() && !isBinary()) {
            structure.add(column, literal(decode(encoded.group(1))));
        } else if (string.matches()) {
            text(MysqlType.unescape(string.group(1)))
                    .ifPresentOrElse(
                            text -> structure.add(column, literal(text)),
                            () -> structure.add(
                                    Caveat.notCarried("default", column, "the source's catalogue garbles it")));
        } else if (sql.contains("nextval(")) {
            // On the same server it would draw on the source's own sequence.
            structure.add(Caveat.notCarried("default", column, "it needs a sequence"));
        } else {
            boolean bare = sql.matches("(?i)current_timestamp(\\(\\d?\\))?|[-\\d.e]+");
            Defaults.parse(sql, bare || sql.matches("\\([^()]*\\)") ? sql : "(" + sql + ")")
                    .ifPresent(value -> structure.add(column, value));
        }
    }

    private boolean isBinary() {
        return type.dataType().kind() == Kind.BINARY;
    }

    /** The catalogue has a question mark for each byte or character that it cannot hold, so then the table is asked. */
    private Optional<String> text(String shown) {
        if (!shown.contains("?") && !isBinary()) {
            return Optional.of(shown);
        }
        String value = "DEFAULT(t." + Spelling.name(column) + ")";
        String query = "SELECT hex(" + (isBinary() ? value : "CONVERT(" + value + " USING utf8mb4)")
                + ") FROM (SELECT 1) one LEFT JOIN " + Spelling.name(table) + " t ON ";
        if (!server.mariaDb() && type.isLong()) {
            // MySQL will not work out an expression for us, and has these as nothing else.
            return Optional.of(isBinary() ? HexFormat.of().formatHex(shown.getBytes(UTF_8)) : shown);
        }
        return Stream.of("FALSE", "TRUE LIMIT 1")
                .flatMap(condition ->
                        session.query(query + condition, row -> Optional.ofNullable(row.getString(1))).get(0).stream())
                .findFirst()
                .map(hex -> isBinary() ? hex : decode(hex));
    }

    private static String decode(String hex) {
        return new String(HexFormat.of().parseHex(hex), UTF_8);
    }

    /** A literal, given its text or, if it is binary, its digits. */
    private Default literal(String text) {
        if (isBinary()) {
            return new Default(
                    Default.Form.LITERAL, "\\x" + text, type.isLong() ? "(X'" + text + "')" : "X'" + text + "'");
        }
        return new Default(
                Default.Form.LITERAL,
                type.is("timestamp") ? text + "+00:00" : text,
                type.isLong() ? Spelling.longDefault(text) : Spelling.literal(text));
    }
}
