package dev.millrace.sql.mysql.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.text.TextCodec;
import dev.millrace.sql.mysql.binlog.statement.Effect;
import dev.millrace.sql.mysql.catalog.MysqlType;
import dev.millrace.sql.mysql.catalog.Server;
import dev.millrace.sql.mysql.catalog.TableShape;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The constant that rows got when a column was added, which rows that were logged before then must get too.
 *
 * @param text null for NULL
 */
record Filling(@Nullable String text, boolean numeric) {

    /** The column's default, if that is a constant which the catalogue surely gives exactly. */
    static Optional<Filling> of(TableShape.Field field, Server server) {
        String stored = field.defaultValue();
        if (!field.expression().isEmpty() || !field.extra().matches("(?i)|INVISIBLE")) {
            return Optional.empty();
        }
        if (stored == null || (server.mariaDb() && stored.equals("NULL"))) {
            return field.nullable() ? Optional.of(new Filling(null, false)) : Optional.empty();
        }
        MysqlType type = field.type();
        if (type.is("tinyint", "smallint", "mediumint", "int", "bigint", "decimal")) {
            return stored.matches("-?(0|[1-9]\\d*)(\\.\\d+)?")
                    ? Optional.of(new Filling(stored, true))
                    : Optional.empty();
        }
        String plain = "[ -~&&[^'?\\\\]]*";
        if (type.dataType().kind() != Kind.TEXT
                || type.charset().isEmpty()
                || !stored.matches(server.mariaDb() ? "'" + plain + "'" : plain)) {
            return Optional.empty();
        }
        return Optional.of(new Filling(stored.replace("'", ""), false));
    }

    /** Whether a statement added just this column, and gave rows the default that it still has. */
    static boolean matches(TableShape.Field field, Server server, Effect.NewColumn added) {
        return field.name().equalsIgnoreCase(added.column())
                && of(field, server)
                        .filter(filling -> filling.is(added.value()))
                        .isPresent();
    }

    private boolean is(@Nullable String value) {
        boolean number = numeric && value != null && value.matches("-?\\d+(\\.\\d+)?");
        return number ? new BigDecimal(value).compareTo(new BigDecimal(text)) == 0 : Objects.equals(text, value);
    }

    /** Its one value, in a type that holds it. */
    Vector as(DataType type) {
        Vector value = new Vector(type, 1, 0);
        byte[] bytes = text == null ? null : text.getBytes(UTF_8);
        if (bytes == null) {
            value.addNull();
        } else if (TextCodec.of(type).parse(bytes, 0, bytes.length, value) != null) {
            throw new IllegalStateException("A column does not hold its own default: " + text);
        }
        return value;
    }
}
