package dev.millrace.sql.postgres;

import dev.millrace.sdk.source.StoredForm;
import dev.millrace.sql.jdbc.Isolation;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.postgres.catalog.CatalogColumn;
import java.util.List;
import java.util.function.Supplier;

/** Casts texts to a column's type and back, as loading and reading them would. */
record PostgresSpeller(Supplier<Session> readers, CatalogColumn column) implements StoredForm.Speller {
    @Override
    public List<StoredForm.Spelling> spell(List<String> texts) {
        StoredForm.Spelling[] spellings = new StoredForm.Spelling[texts.size()];
        try (Session session = readers.get()) {
            Isolation.Range cast = (from, to) -> {
                Object asked = texts.subList((int) from, (int) to).toArray(new String[0]);
                List<StoredForm.Spelling> answers = session.query(
                        query(),
                        row -> row.getBoolean(2)
                                ? new StoredForm.Spelling(row.getString(1), false)
                                : new StoredForm.Spelling(
                                        "would be rounded as " + column.column().typeName(), true),
                        asked);
                System.arraycopy(answers.toArray(), 0, spellings, (int) from, answers.size());
                return answers.size();
            };
            new Isolation(session, cast, (row, refusal) -> {
                        spellings[(int) row] = new StoredForm.Spelling("is refused: " + refusal.getMessage(), true);
                        return true;
                    })
                    .write(0, texts.size());
        }
        return List.of(spellings);
    }

    /** A cast cuts a value to its type's limits in silence, so it is checked against a cast without them. */
    private String query() {
        String type = column.looseDeclaration();
        String unlimited = type.replaceFirst(
                        "^(numeric|character varying|character|bit varying|bit|timestamp|time|interval)"
                                + "( (year|month|day|hour|minute|second|to)\\b)*(\\(.*?\\))?",
                        "$1")
                .replaceFirst("^character(?! v)", "bpchar")
                .replaceFirst("^bit(?! v)", "varbit");
        String exact =
                unlimited.equals(type) ? "TRUE" : "(given::" + type + ")::" + unlimited + " = given::" + unlimited;
        return "SELECT format('%s', given::" + type + "), " + exact
                + " FROM unnest(?::text[]) WITH ORDINALITY asked (given, place) ORDER BY place";
    }
}
