package dev.millrace.sql.sqlite;

import dev.millrace.sdk.structure.Clause;
import dev.millrace.sdk.structure.Deferral;
import dev.millrace.sql.jdbc.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What only the text of a CREATE TABLE says: checks, collations, options, and the names and deferral of foreign keys. */
final class TableText {
    private final List<Clause> clauses = new ArrayList<>();
    private final List<Link> links = new ArrayList<>();
    private final List<String> options = new ArrayList<>();
    private boolean counts;

    /** What the catalogue leaves out about a foreign key. */
    record Link(String name, Deferral deferral) {}

    TableText(String sql) {
        List<String> outer = Tokens.of(sql);
        int body = Tokens.firstGroup(outer);
        Tokens.list(outer.get(body)).forEach(this::readItem);
        for (String word : outer.subList(body + 1, outer.size())) {
            if (word.matches("(?i)STRICT|ROWID")) {
                options.add(word.equalsIgnoreCase("ROWID") ? "WITHOUT ROWID" : "STRICT");
            }
        }
    }

    List<Clause> clauses() {
        return clauses;
    }

    /** In the order in which they are declared. */
    List<Link> links() {
        return links;
    }

    /** WITHOUT ROWID, STRICT and ON CONFLICT, where it has them. */
    List<String> options() {
        return options.stream().distinct().toList();
    }

    /** Whether its key has AUTOINCREMENT. */
    boolean counts() {
        return counts;
    }

    /** Reads a column's definition, or constraints of the table. */
    private void readItem(List<String> item) {
        String name = "";
        for (int at = 0; at < item.size(); at++) {
            String next = at + 1 < item.size() ? item.get(at + 1) : "";
            String previous = at > 0 ? item.get(at - 1) : "";
            switch (item.get(at).toUpperCase(Locale.ROOT)) {
                case "CONSTRAINT" -> name = Tokens.unquote(item.get(++at));
                case "CHECK" -> {
                    clauses.add(new Clause(Clause.Form.CHECK, name, "CHECK " + next));
                    name = "";
                }
                case "REFERENCES" -> {
                    links.add(new Link(name, Deferral.NONE));
                    name = "";
                }
                case "DEFERRABLE" ->
                    defer(
                            !previous.equalsIgnoreCase("NOT"),
                            at + 2 < item.size() && item.get(at + 2).equalsIgnoreCase("DEFERRED"));
                case "COLLATE" -> collate(Tokens.unquote(item.get(0)), Tokens.unquote(next));
                case "AUTOINCREMENT" -> counts = true;
                case "PRIMARY", "UNIQUE", "NULL", "DEFAULT" -> name = "";
                case "KEY" ->
                    counts |= next.startsWith("(")
                            && Tokens.list(next).get(0).stream().anyMatch("AUTOINCREMENT"::equalsIgnoreCase);
                case "ON" -> options.addAll(next.equalsIgnoreCase("CONFLICT") ? List.of("ON CONFLICT") : List.of());
                default -> {}
            }
        }
    }

    private void defer(boolean deferrable, boolean deferred) {
        if (!links.isEmpty()) {
            int last = links.size() - 1;
            links.set(last, new Link(links.get(last).name(), Deferral.of(deferrable, deferred)));
        }
    }

    private void collate(String column, String collation) {
        if (!collation.equalsIgnoreCase("BINARY")) {
            Clause.Form form = collation.equalsIgnoreCase("NOCASE") ? Clause.Form.CASE_BLIND : Clause.Form.COLLATION;
            clauses.add(new Clause(form, column, "COLLATE " + Sql.name(collation)));
        }
    }
}
