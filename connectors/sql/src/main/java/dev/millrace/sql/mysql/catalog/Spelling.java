package dev.millrace.sql.mysql.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.schema.TableName;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** MySQL's spelling of names and values, which means the same in every {@code sql_mode}. */
public final class Spelling {
    private Spelling() {}

    public static String name(String name) {
        return '`' + name.replace("`", "``") + '`';
    }

    public static String name(TableName table) {
        return table.schema().isEmpty() ? name(table.name()) : name(table.schema()) + "." + name(table.name());
    }

    public static String text(@Nullable String text) {
        return text == null ? "NULL" : "_utf8mb4 X'" + HexFormat.of().formatHex(text.getBytes(UTF_8)) + "'";
    }
}
