package dev.millrace.sdk.internal.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.text.TextCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A filter for sources without SQL: {@code ReadOnly=1 and Extension='.txt'}. */
public record Equalities(List<Term> terms) {
    private static final Pattern TERM = Pattern.compile(
            "\\G\\s*(?:\"((?:[^\"]|\"\")*+)\"|([^\\s=<>!'\"()]++))\\s*=\\s*(?:'((?:[^']|'')*+)'|([^\\s=<>'\"()\\u2018\\u2019\\u201C\\u201D]++))(?:\\s+((?i:and))\\s|\\s*\\z)");

    /** One name with the text of its value. */
    public record Term(String name, String value) {}

    /** Takes null for no filter. */
    public static Equalities parse(@Nullable String where) {
        List<Term> terms = new ArrayList<>();
        Matcher term = TERM.matcher(Objects.requireNonNullElse(where, ""));
        for (boolean more = where != null && !where.isBlank(); more; more = term.group(5) != null) {
            if (!term.find() || "null".equalsIgnoreCase(term.group(4))) {
                throw new UsageException(
                        "This source's where takes only name=value, joined by and, as in ReadOnly=1 and Extension='.txt'."
                                + " Text goes in straight single quotes, and doubles its own. Nothing equals NULL.");
            }
            String name = term.group(1) == null ? term.group(2) : term.group(1).replace("\"\"", "\"");
            if (terms.stream().anyMatch(earlier -> earlier.name().equalsIgnoreCase(name))) {
                throw new UsageException("The where has " + name + " twice. Give it one value.");
            }
            terms.add(new Term(
                    name, term.group(3) == null ? term.group(4) : term.group(3).replace("''", "'")));
        }
        return new Equalities(terms);
    }

    /** These and more. */
    public Equalities and(List<String> names, List<String> values) {
        List<Term> all = new ArrayList<>(terms);
        IntStream.range(0, names.size()).forEach(index -> all.add(new Term(names.get(index), values.get(index))));
        return new Equalities(all);
    }

    /** Those that name one of some columns, under its own spelling. */
    public Equalities among(List<String> columns) {
        return new Equalities(terms.stream()
                .filter(term -> Column.indexOf(term.name(), columns) >= 0)
                .map(term -> new Term(columns.get(Column.indexOf(term.name(), columns)), term.value()))
                .toList());
    }

    /** The others. */
    public Equalities besides(List<String> columns) {
        return new Equalities(terms.stream()
                .filter(term -> Column.indexOf(term.name(), columns) < 0)
                .toList());
    }

    public List<String> names() {
        return terms.stream().map(Term::name).toList();
    }

    /**
     * Says which rows of a batch with these columns meet the terms that name them. A rejected row meets a term if its value is
     * unreadable.
     *
     * @throws UsageException if a value is not of its column's kind
     */
    public BiPredicate<Batch, Integer> test(List<Column> columns) {
        List<String> names = columns.stream().map(Column::name).toList();
        BiPredicate<Batch, Integer> all = (batch, row) -> true;
        for (Term term : among(names).terms()) {
            int place = names.indexOf(term.name());
            Vector wanted = parse(term, columns.get(place).type().kind());
            all = all.and((batch, row) -> batch.column(place).isNull(row)
                    ? batch.rejections().containsKey(row)
                    : batch.column(place).same(row, wanted, 0));
        }
        return all;
    }

    private static Vector parse(Term term, Kind kind) {
        DataType type = DataType.of(kind.isInteger() ? Kind.INT64 : kind);
        byte[] text = term.value().getBytes(UTF_8);
        Vector one = new Vector(type, 1, text.length);
        String problem = TextCodec.of(type).parse(text, 0, text.length, one);
        if (problem != null) {
            throw new UsageException(
                    "The where cannot be met: " + TextCodec.reason(term.name(), text, 0, text.length, problem) + ".");
        }
        return one;
    }
}
