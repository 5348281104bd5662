package dev.millrace.sql.mysql.binlog.statement;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sql.jdbc.Sessions;
import dev.millrace.sql.mysql.binlog.event.Event;
import dev.millrace.sql.mysql.binlog.event.Query;
import dev.millrace.sql.mysql.binlog.statement.Effect.Step;
import dev.millrace.sql.mysql.binlog.value.Transcoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads the statements in a binlog. One that is not known to be harmless may have changed anything near it. For one thread. */
public final class Statements {
    // Far more than any definition has. A longer statement is one that writes rows.
    private static final int MOST_TOKENS = 200_000;
    private static final String UNLOGGED = "a session logged a statement instead of its rows, with binlog_format";

    private final Sessions sessions;
    private final Map<Integer, Function<byte[], String>> decoders = new HashMap<>();

    public Statements(Sessions sessions) {
        this.sessions = sessions;
    }

    public List<Effect> effects(Event event) {
        Query query = Query.of(event);
        byte[] text = query.text();
        if (text == null) {
            return List.of(new Effect.Sweep(database -> true, UNLOGGED));
        }
        String sql = decode(text, query.collation());
        Tokens tokens = Tokens.of(sql, query.quotesNames(), query.hasEscapes(), MOST_TOKENS);
        return (tokens.size() < MOST_TOKENS ? known(tokens, query.database()) : Optional.<List<Effect>>empty())
                .orElseGet(() -> List.of(new Effect.Sweep(
                        database -> database.equalsIgnoreCase(query.database()) || mentions(sql, query, database),
                        UNLOGGED)));
    }

    private static boolean mentions(String sql, Query query, String database) {
        boolean[] found = {false};
        Tokens.scan(sql, query.quotesNames(), query.hasEscapes(), token -> {
            found[0] = token.isName() && token.text().equalsIgnoreCase(database);
            return !found[0];
        });
        return found[0];
    }

    private static Optional<List<Effect>> known(Tokens tokens, String database) {
        return switch (tokens.next().text().toUpperCase(Locale.ROOT)) {
            case "BEGIN" -> control(Step.BEGIN, "");
            case "COMMIT" -> control(Step.COMMIT, "");
            case "SAVEPOINT" -> control(Step.SAVEPOINT, tokens.next().text());
            case "ROLLBACK" ->
                control(
                        tokens.take("TO") ? Step.ROLLBACK_TO : Step.ROLLBACK,
                        tokens.next().text());
            case "XA" -> xa(tokens);
            case "SET" ->
                tokens.take("STATEMENT") && tokens.seek("FOR") ? known(tokens, database) : Optional.of(List.of());
            case "ALTER" -> {
                tokens.take("ONLINE");
                boolean ignoring = tokens.take("IGNORE");
                tokens.take("ONLINE");
                yield Optional.of(tokens.take("TABLE") ? Alteration.effects(tokens, database, ignoring) : List.of());
            }
            case "TRUNCATE" -> {
                tokens.take("TABLE");
                yield Optional.of(List.of(new Effect.Truncation(tokens.table(database))));
            }
            case "CREATE" ->
                Optional.of(tokens.take("OR") && tokens.take("REPLACE") ? replaced(tokens, database) : List.of());
            case "DROP" ->
                Optional.of(
                        tokens.take("TABLE", "TABLES")
                                ? each(tokens, database, "it was dropped")
                                : droppedDatabase(tokens));
            case "RENAME" ->
                Optional.of(
                        tokens.take("TABLE", "TABLES")
                                ? each(tokens, database, "it was renamed or replaced")
                                : List.of());
            case "REPAIR" -> Optional.of(each(tokens, database, "it was repaired"));
            case "ANALYZE" -> tokens.take("TABLE", "TABLES") ? Optional.of(List.of()) : Optional.empty();
            case "", "FLUSH", "GRANT", "INSTALL", "OPTIMIZE", "RELEASE", "REVOKE", "UNINSTALL" ->
                Optional.of(List.of());
            default -> Optional.empty();
        };
    }

    private static Optional<List<Effect>> control(Step step, String name) {
        return Optional.of(List.of(new Effect.Control(step, name.toLowerCase(Locale.ROOT))));
    }

    /** The server writes these itself, with the id always in one form. */
    private static Optional<List<Effect>> xa(Tokens tokens) {
        String verb = tokens.next().text();
        StringBuilder id = new StringBuilder();
        while (tokens.hasMore()) {
            id.append(tokens.next().text());
        }
        return Stream.of(Step.values())
                .filter(step -> step.name().equals("XA_" + verb))
                .findFirst()
                .flatMap(step -> control(step, id.toString()));
    }

    private static List<Effect> replaced(Tokens tokens, String database) {
        return tokens.take("TABLE")
                ? List.of(new Effect.Rewrite(tokens.table(database), "it was replaced"))
                : droppedDatabase(tokens);
    }

    private static List<Effect> droppedDatabase(Tokens tokens) {
        if (!tokens.take("DATABASE", "SCHEMA")) {
            return List.of();
        }
        tokens.skipCondition();
        return List.of(new Effect.Sweep(tokens.next().text()::equalsIgnoreCase, "its database was dropped"));
    }

    /** Takes every word that is left for the name of a table. */
    private static List<Effect> each(Tokens tokens, String database, String reason) {
        List<Effect> effects = new ArrayList<>();
        while (tokens.hasMore()) {
            if (tokens.peek().isName()) {
                effects.add(new Effect.Rewrite(tokens.table(database), reason));
            } else {
                tokens.next();
            }
        }
        return effects;
    }

    private String decode(byte[] text, int collation) {
        boolean ascii = IntStream.range(0, text.length).allMatch(at -> text[at] >= 0);
        return ascii
                ? new String(text, UTF_8)
                : decoders.computeIfAbsent(collation, this::decoder).apply(text);
    }

    private Function<byte[], String> decoder(int collation) {
        List<String> charset = sessions.with(session -> session.strings(
                "SELECT character_set_name FROM information_schema.collations WHERE id = ?", collation));
        return charset.isEmpty() || charset.get(0).matches("utf8.*|binary|ascii")
                ? text -> new String(text, UTF_8)
                : new Transcoder(sessions, charset.get(0), false)::convertLeniently;
    }
}
