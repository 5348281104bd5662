package dev.millrace.sql.postgres.history;

import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.schema.Kind;
import dev.millrace.sql.history.Feed;
import dev.millrace.sql.jdbc.Sql;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * The function behind a feed's trigger. The trigger is for each row, since one for each statement does not fire when a
 * partition or a parent is written to, nor for a subscription's changes.
 */
final class TriggerFunction {
    // The handler guards no write, so it uses up no transaction id. A key column that was renamed, dropped or retyped
    // ends there, and not in the application.
    private static final String BODY = """
            -- Records changed keys for Millrace. Remove it with: millrace teardown
            -- %s
            DECLARE %s
            BEGIN
              IF to_regclass(%s) IS NULL THEN RETURN NULL; END IF;
              BEGIN
                %s
              EXCEPTION WHEN OTHERS THEN
                INSERT INTO %s (feed) VALUES (-%s);
                RETURN NULL;
              END;
              IF TG_OP <> 'DELETE' THEN %s; END IF;
              IF TG_OP = 'DELETE' OR TG_OP = 'UPDATE' AND (%s) THEN %s; END IF;
              RETURN NULL;
            END""";
    private static final String PLAIN = "Plain key";
    private static final Set<Kind> PLAIN_KINDS =
            Set.of(Kind.INT16, Kind.INT32, Kind.INT64, Kind.DECIMAL, Kind.TEXT, Kind.UUID, Kind.BOOLEAN, Kind.BINARY);

    private TriggerFunction() {}

    /** It differs with the key's types, since what was recorded of one cannot be read as another. */
    static String body(Feed feed, String history) {
        boolean plain = feed.key().stream()
                .allMatch(column -> PLAIN_KINDS.contains(column.type().kind()));
        UnaryOperator<String> insert = row -> "INSERT INTO " + history + " (feed, " + feed.slots() + ") VALUES ("
                + feed.number() + ", " + feed.eachKey(", ", (column, slot) -> row + slot) + ")";
        return BODY.formatted(
                (plain ? PLAIN : "Key") + " "
                        + Feed.digest(feed.eachKey(
                                ",",
                                (column, slot) ->
                                        requireNonNull(column.nativeType()).declaration())),
                feed.eachKey(" ", (column, slot) -> "old_" + slot + " text; new_" + slot + " text;"),
                Sql.literal(history),
                feed.eachKey(
                        " ",
                        (column, slot) -> "old_%1$s := OLD.%2$s::text; new_%1$s := NEW.%2$s::text;"
                                .formatted(slot, Sql.name(column.name()))),
                history,
                feed.number(),
                insert.apply("new_"),
                feed.eachKey(" OR ", (column, slot) -> "old_" + slot + " IS DISTINCT FROM new_" + slot),
                insert.apply("old_"));
    }

    /** Each setting costs time on every row, so those that spell values are left out where the key's text needs none. */
    static String create(String name, String body) {
        String spelling = body.contains("\n-- " + PLAIN)
                ? ""
                : " SET DateStyle = ISO SET IntervalStyle = postgres SET extra_float_digits = 3 SET lc_monetary = 'C'";
        return "CREATE FUNCTION " + name + "() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER"
                + " SET search_path = pg_catalog, pg_temp" + spelling + " AS " + Sql.literal(body);
    }
}
