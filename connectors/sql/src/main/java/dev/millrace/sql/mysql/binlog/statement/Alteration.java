package dev.millrace.sql.mysql.binlog.statement;

import dev.millrace.sdk.schema.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads an ALTER TABLE. Only the clauses that are known to leave every value alone do not count as rewriting it. */
final class Alteration {
    private static final String ALTERED = "it was altered";

    private Alteration() {}

    /**
     * Reads what follows the word TABLE.
     *
     * @param ignoring whether it is an ALTER IGNORE, which deletes the rows that stand in its way
     */
    static List<Effect> effects(Tokens tokens, String database, boolean ignoring) {
        tokens.skipCondition();
        TableName table = tokens.table(database);
        if (tokens.take("WAIT")) {
            tokens.next();
        }
        tokens.take("NOWAIT");
        List<Effect> effects = new ArrayList<>();
        boolean rewrites = ignoring;
        for (Tokens clause : tokens.clauses()) {
            rewrites |= !isGentle(clause, table, database, effects);
        }
        if (rewrites) {
            effects.add(0, new Effect.Rewrite(table, ALTERED));
        }
        return effects;
    }

    private static boolean isGentle(Tokens clause, TableName table, String database, List<Effect> effects) {
        if (clause.take("ADD")) {
            return add(clause, table, effects);
        }
        if (clause.take("DROP")) {
            return clause.take("INDEX", "KEY", "CHECK");
        }
        if (clause.take("RENAME")) {
            if (!clause.peek().is("COLUMN", "INDEX", "KEY")) {
                clause.take("TO", "AS", "=");
                effects.add(new Effect.Rewrite(clause.table(database), "another table took its name"));
                return false;
            }
            return !clause.take("COLUMN");
        }
        if (clause.take("EXCHANGE", "CONVERT")) {
            if (clause.seek("TABLE")) {
                effects.add(new Effect.Rewrite(clause.table(database), "it changed places with a partition"));
            }
            return false;
        }
        if (clause.take("REORGANIZE")) {
            // Ranges must still cover every row, but lists lose the rows that they leave out.
            return clause.has("LESS");
        }
        if (clause.has("ENGINE") && !clause.has("InnoDB")) {
            return false;
        }
        return !clause.hasMore()
                || clause.take(
                        "ALGORITHM",
                        "ALTER",
                        "ANALYZE",
                        "AUTO_INCREMENT",
                        "CHARACTER",
                        "CHARSET",
                        "CHECK",
                        "COALESCE",
                        "COLLATE",
                        "COMMENT",
                        "COMPRESSION",
                        "DEFAULT",
                        "DISABLE",
                        "ENABLE",
                        "ENCRYPTED",
                        "ENCRYPTION",
                        "ENGINE",
                        "FORCE",
                        "KEY_BLOCK_SIZE",
                        "LOCK",
                        "OPTIMIZE",
                        "PAGE_COMPRESSED",
                        "PARTITION",
                        "REBUILD",
                        "REMOVE",
                        "ROW_FORMAT",
                        "STATS_AUTO_RECALC",
                        "STATS_PERSISTENT",
                        "STATS_SAMPLE_PAGES");
    }

    private static boolean add(Tokens clause, TableName table, List<Effect> effects) {
        if (clause.has("REFERENCES")) {
            effects.add(new Effect.NewLink(table));
        }
        if (clause.take(
                "CHECK", "CONSTRAINT", "FOREIGN", "FULLTEXT", "INDEX", "KEY", "PARTITION", "SPATIAL", "UNIQUE")) {
            return !clause.has("PRIMARY");
        }
        if (clause.peek().is("(", "PERIOD", "PRIMARY", "SYSTEM")) {
            return false;
        }
        clause.take("COLUMN");
        clause.skipCondition();
        Tokens.Token column = clause.next();
        if (!column.isName() || clause.has("AFTER", "AS", "AUTO_INCREMENT", "FIRST", "KEY", "SERIAL", "UNIQUE")) {
            return false;
        }
        if (!clause.seek("DEFAULT") || clause.take("NULL")) {
            return effects.add(new Effect.NewColumn(table, column.text(), null));
        }
        return constant(clause)
                .map(value -> effects.add(new Effect.NewColumn(table, column.text(), value)))
                .orElse(false);
    }

    private static Optional<String> constant(Tokens clause) {
        String sign = clause.take("-") ? "-" : "";
        Tokens.Token first = clause.next();
        String text = first.is("TRUE")
                ? "1"
                : first.is("FALSE")
                        ? "0"
                        : sign
                                + first.text()
                                + (clause.take(".") ? "." + clause.next().text() : "");
        boolean plain = first.form() == Tokens.Form.STRING
                || (first.form() == Tokens.Form.WORD && text.matches("-?\\d+(\\.\\d+)?"));
        return plain && (!clause.hasMore() || clause.peek().form() == Tokens.Form.WORD)
                ? Optional.of(text)
                : Optional.empty();
    }
}
