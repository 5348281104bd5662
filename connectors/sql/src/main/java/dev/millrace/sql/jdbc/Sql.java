package dev.millrace.sql.jdbc;

import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.TransientException;
import dev.millrace.sdk.schema.TableName;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Standard SQL spelling. Every name in a statement goes through here, so that it stays a name. */
public final class Sql {
    private Sql() {}

    public static String name(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    public static String name(TableName table) {
        return table.schema().isEmpty() ? name(table.name()) : name(table.schema()) + "." + name(table.name());
    }

    /** A list of names: {@code "a", "b"}. */
    public static String names(Collection<String> names) {
        return names.stream().map(Sql::name).collect(joining(", "));
    }

    /** A list of one table's columns: {@code t."a", t."b"}. */
    public static String names(String alias, Collection<String> names) {
        return names.stream().map(each -> alias + "." + name(each)).collect(joining(", "));
    }

    /** Placeholders: {@code ?, ?}. */
    public static String marks(int count) {
        return String.join(", ", Collections.nCopies(count, "?"));
    }

    /** Rows of text as a VALUES list, each after its number from 0. Unlike parameters, it can stand beside a user's SQL. */
    public static String numberedValues(List<List<@Nullable String>> rows) {
        return IntStream.range(0, rows.size())
                .mapToObj(index -> rows.get(index).stream()
                        .map(value -> value == null ? ", NULL" : ", " + literal(value))
                        .collect(joining("", "(" + index, ")")))
                .collect(joining(", ", "VALUES ", ""));
    }

    public static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** A user's own SQL in parentheses, safe from a comment at its end. */
    public static String enclosed(String sql) {
        return "(" + sql + "\n)";
    }

    /** The result of something that a database may not understand or allow, or nothing if it does not. */
    public static <T> Optional<T> tried(Supplier<T> work) {
        try {
            return Optional.of(work.get());
        } catch (TransientException lost) {
            throw lost;
        } catch (MillraceException refused) {
            return Optional.empty();
        }
    }
}
