package dev.millrace.sql.postgres.catalog;

import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.schema.NativeType;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/**
 * Writes the statements that make one user-defined type in another database.
 *
 * @param name quoted, with its schema
 */
record TypeDefinitions(Session session, long oid, String name) {

    NativeType.Definition enumeration() {
        List<String> labels = session.strings(
                "SELECT quote_literal(enumlabel) FROM pg_enum WHERE enumtypid = ? ORDER BY enumsortorder", oid);
        String add = "ALTER TYPE " + name + " ADD VALUE IF NOT EXISTS ";
        List<String> updates = new ArrayList<>();
        // A new label goes next to its neighbour, on whichever side the older copy has one.
        for (int index = 1; index < labels.size(); index++) {
            updates.add(add + labels.get(index) + " AFTER " + labels.get(index - 1));
        }
        for (int index = labels.size() - 2; index >= 0; index--) {
            updates.add(add + labels.get(index) + " BEFORE " + labels.get(index + 1));
        }
        String create = "CREATE TYPE " + name + " AS ENUM (" + String.join(", ", labels) + ")";
        return new NativeType.Definition(name, List.of(create), List.of(), updates);
    }

    /** A check or default may call a function that the target lacks, so each is a statement of its own. */
    NativeType.Definition domain(String base) {
        List<String> clauses = session.strings("""
                SELECT 'SET NOT NULL' FROM pg_type WHERE oid = ? AND typnotnull
                UNION ALL SELECT 'SET DEFAULT ' || pg_get_expr(typdefaultbin, 0) FROM pg_type
                  WHERE oid = ? AND typdefaultbin IS NOT NULL
                UNION ALL SELECT 'ADD CONSTRAINT ' || quote_ident(conname) || ' ' || pg_get_constraintdef(oid)
                  FROM pg_constraint WHERE contypid = ? AND contype = 'c' AND convalidated""", oid, oid, oid);
        List<String> extras = clauses.stream()
                .map(clause -> "ALTER DOMAIN " + name + " " + clause)
                .toList();
        return new NativeType.Definition(name, List.of("CREATE DOMAIN " + name + " AS " + base), extras, List.of());
    }

    NativeType.Definition range(String subtype) {
        List<String> options = session.strings("""
                SELECT ', subtype_diff = ' || rngsubdiff FROM pg_range r JOIN pg_proc p ON p.oid = r.rngsubdiff
                  WHERE rngtypid = ? AND p.pronamespace = 'pg_catalog'::regnamespace
                UNION ALL SELECT ', collation = ' || quote_ident(collname) FROM pg_range JOIN pg_collation c
                  ON c.oid = rngcollation WHERE rngtypid = ? AND collname <> 'default'""", oid, oid);
        return plain("CREATE TYPE " + name + " AS RANGE (subtype = " + subtype + String.join("", options) + ")");
    }

    /** The types of its fields, and then itself. */
    List<NativeType.Definition> composite(PostgresTypes types) {
        long relation = session.number("SELECT typrelid FROM pg_type WHERE oid = ?", oid);
        List<NativeType.Definition> definitions = new ArrayList<>();
        StringJoiner fields = new StringJoiner(", ", "(", ")");
        for (CatalogColumn field : CatalogColumn.ofTable(session, types, relation)) {
            NativeType type = requireNonNull(field.column().nativeType());
            definitions.addAll(type.definitions());
            fields.add(Sql.name(field.column().name()) + " " + type.declaration());
        }
        definitions.add(plain("CREATE TYPE " + name + " AS " + fields));
        return definitions;
    }

    NativeType.Definition fromExtension(String extension) {
        String schema = session.strings("SELECT typnamespace::regnamespace FROM pg_type WHERE oid = ?", oid)
                .get(0);
        return plain("CREATE EXTENSION IF NOT EXISTS " + Sql.name(extension) + " SCHEMA " + schema + " CASCADE");
    }

    private NativeType.Definition plain(String statement) {
        return new NativeType.Definition(name, List.of(statement), List.of(), List.of());
    }
}
