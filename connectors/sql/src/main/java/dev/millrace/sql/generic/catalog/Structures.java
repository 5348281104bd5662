package dev.millrace.sql.generic.catalog;

import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.structure.Catalog;
import dev.millrace.sdk.structure.Caveat;
import dev.millrace.sdk.structure.Deferral;
import dev.millrace.sdk.structure.ForeignKey;
import dev.millrace.sdk.structure.Identity;
import dev.millrace.sdk.structure.Index;
import dev.millrace.sdk.structure.Structure;
import dev.millrace.sql.structure.Defaults;
import java.math.BigInteger;
import java.sql.DatabaseMetaData;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Reads as much of tables' structure as JDBC tells.
 *
 * @param shorten gives a table the name that it has in its source
 */
public record Structures(Metadata metadata, UnaryOperator<TableName> shorten) {
    // What may stand before a string without changing its text.
    private static final Pattern TYPED_STRING =
            Pattern.compile("(?i)^(\\(*)(?:N|DATE|TIME|TIMESTAMP(?: WITH TIME ZONE)?|UUID) ?'");

    /** A row of {@link DatabaseMetaData#getIndexInfo}. */
    private record IndexPart(String index, boolean unique, Index.Part part, boolean filtered) {}

    /** The structure of some tables, which are named with their schemas, and what else there is in one schema. */
    public Catalog read(Set<TableName> wanted, String schema) {
        Map<TableName, Structure> tables = new HashMap<>();
        List<Caveat> others = new ArrayList<>();
        for (Metadata.Listed listed : metadata.all()) {
            if (listed.isTable() && wanted.contains(listed.name())) {
                tables.put(shorten.apply(listed.name()), read(listed));
            } else if (!listed.isTable() && listed.name().schema().equals(schema)) {
                others.add(Caveat.notCarried(listed.kind(), listed.name().name(), ""));
            }
        }
        metadata.routines(schema).forEach(name -> others.add(Caveat.notCarried("routine", name, "")));
        others.add(Caveat.notCarried("check, collation or trigger", "", "JDBC does not tell whether there is any"));
        return new Catalog(tables, others);
    }

    private Structure read(Metadata.Listed listed) {
        Structure.Builder table = new Structure.Builder();
        Map<String, Metadata.Details> columns = metadata.details(listed.name());
        table.comment(listed.comment());
        columns.forEach((name, details) -> {
            table.comment(name, details.comment());
            if (details.numbersItself()) {
                table.add(name, new Identity(Identity.Form.BY_DEFAULT, "", BigInteger.ONE, 1));
                table.add(Caveat.changed(
                        "identity", name, "goes on in ones from the highest row, as JDBC does not tell its counter"));
            } else if (!details.generated() && !details.fallback().isEmpty()) {
                Defaults.parse(TYPED_STRING.matcher(details.fallback()).replaceFirst("$1'"), details.fallback())
                        .ifPresent(value -> table.add(name, value));
            }
        });
        readIndexes(listed.name(), columns.keySet(), table);
        for (Reference key : metadata.importedKeys(listed.name())) {
            boolean deferred = key.deferral() == DatabaseMetaData.importedKeyInitiallyDeferred;
            table.add(new ForeignKey(
                    key.name(),
                    key.childColumns(),
                    shorten.apply(key.parent()),
                    key.parentColumns(),
                    action(key.onUpdate()),
                    action(key.onDelete()),
                    Deferral.of(deferred || key.deferral() == DatabaseMetaData.importedKeyInitiallyImmediate, deferred),
                    false));
        }
        return table.build();
    }

    private void readIndexes(TableName name, Set<String> columns, Structure.Builder table) {
        Metadata.Key key = metadata.key(name);
        if (!key.columns().isEmpty()) {
            table.add(new Index(
                    key.name().startsWith(TableName.RESERVED_PREFIX) ? "" : key.name(),
                    Index.Role.PRIMARY_KEY,
                    key.columns().stream()
                            .map(column -> new Index.Part(column, false))
                            .toList()));
        }
        List<IndexPart> all = metadata.indexes(
                name,
                row -> new IndexPart(
                        Metadata.text(row, "INDEX_NAME"),
                        !row.getBoolean("NON_UNIQUE"),
                        new Index.Part(
                                Metadata.text(row, "COLUMN_NAME"),
                                Metadata.text(row, "ASC_OR_DESC").equals("D")),
                        !Metadata.text(row, "FILTER_CONDITION").isEmpty()));
        all.stream()
                // A row without a name holds the table's statistics.
                .filter(part -> !part.index().isEmpty())
                .collect(Collectors.groupingBy(IndexPart::index, TreeMap::new, Collectors.toList()))
                .forEach((label, parts) -> {
                    Index index = new Index(
                            label,
                            parts.get(0).unique() ? Index.Role.UNIQUE : Index.Role.PLAIN,
                            parts.stream().map(IndexPart::part).toList());
                    if (parts.get(0).filtered() || !columns.containsAll(index.columns())) {
                        table.add(Caveat.notCarried(index.kind(), label, "it has an expression or a condition"));
                    } else if (!(index.isUnique() && index.columns().equals(key.columns()))) {
                        table.add(index);
                    }
                });
    }

    private static ForeignKey.Action action(int rule) {
        return switch (rule) {
            case DatabaseMetaData.importedKeyCascade -> ForeignKey.Action.CASCADE;
            case DatabaseMetaData.importedKeySetNull -> ForeignKey.Action.SET_NULL;
            case DatabaseMetaData.importedKeySetDefault -> ForeignKey.Action.SET_DEFAULT;
            case DatabaseMetaData.importedKeyRestrict -> ForeignKey.Action.RESTRICT;
            default -> ForeignKey.Action.NO_ACTION;
        };
    }
}
