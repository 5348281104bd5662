package dev.millrace.sql.postgres;

import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.source.Emitter;
import dev.millrace.sdk.source.Handover;
import dev.millrace.sdk.source.RowHasher;
import dev.millrace.sdk.source.Scan;
import dev.millrace.sdk.source.Selection;
import dev.millrace.sdk.source.Split;
import dev.millrace.sdk.source.StoredForm;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import dev.millrace.sql.postgres.catalog.CatalogColumn;
import dev.millrace.sql.postgres.catalog.CatalogTable;
import dev.millrace.sql.postgres.catalog.PostgresTypes;
import dev.millrace.sql.postgres.copy.BinaryDecoder;
import dev.millrace.sql.postgres.copy.CopyBulk;
import dev.millrace.sql.postgres.copy.CopyReader;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a table in ranges of its pages, which need no key and are even however the keys are skewed. */
final class PostgresScan implements Scan {
    private static final long SPLIT_BYTES = 16 << 20;
    // A filter may be answered from an index, and then every split repeats that search.
    private static final long MAX_FILTERED_SPLITS = 32;

    private static final int ROW_BITS = 40;

    private final Supplier<Session> readers;
    private final Selection selection;
    private final String from;
    private final List<CatalogColumn> columns;
    private final CatalogTable.Extent extent;
    private final @Nullable String snapshot;
    private @Nullable String zone;

    /**
     * Plans a scan.
     *
     * @param readers gives a session on the source's snapshot
     * @param from the relation and a WHERE clause
     * @param snapshot its name; null if the request does not say all that {@code from} does
     */
    PostgresScan(
            Supplier<Session> readers,
            Selection selection,
            String from,
            List<CatalogColumn> columns,
            CatalogTable.Extent extent,
            @Nullable String snapshot) {
        this.snapshot = snapshot;
        this.readers = readers;
        this.selection = selection;
        this.from = from;
        this.columns = columns;
        this.extent = extent;
    }

    /** A position is {@code 1;number;first page;end page}. The last split has no end. */
    @Override
    public Stream<Split> splits() {
        long wanted = Math.min(
                extent.bytes() / SPLIT_BYTES + 1, selection.filter() == null ? Long.MAX_VALUE : MAX_FILTERED_SPLITS);
        long count = Math.max(1, Math.min(wanted, extent.pages()));
        return LongStream.range(0, count)
                .mapToObj(index -> new Split("1;" + index + ";" + extent.pages() * index / count + ";"
                        + (index + 1 == count ? "" : extent.pages() * (index + 1) / count)));
    }

    @Override
    public Optional<Handover> handover() {
        return Optional.ofNullable(snapshot).map(name -> new Handover(name, ""));
    }

    @Override
    public boolean isSmall() {
        return extent.isSmall();
    }

    @Override
    public long estimatedRows() {
        return selection.filter() == null ? extent.rows() : 0;
    }

    @Override
    public void read(Split split, Emitter emitter) {
        read(split, "", CopyReader.RowFilter.ALL, emitter);
    }

    @Override
    public StoredForm storedForm(int index) {
        CatalogColumn column = columns.get(index);
        Kind kind = column.column().type().kind();
        String type = column.looseDeclaration().replaceFirst(" COLLATE .*", "");
        Set<StoredForm.Habit> habits = EnumSet.of(StoredForm.Habit.KEEPS_NEGATIVE_ZERO);
        if (kind == Kind.TEXT) {
            habits.add(StoredForm.Habit.REFUSES_NUL);
        }
        if (type.startsWith("character(")) {
            habits.add(StoredForm.Habit.PADS_TEXT);
        }
        if (type.equals("jsonb")) {
            habits.add(StoredForm.Habit.REWRITES_JSON);
        }
        String name = PostgresTypes.SYSTEM + " " + kind + " " + type;
        // A native value comes as its text, and any time in that is spelled in the server's zone.
        return kind == Kind.NATIVE
                ? new StoredForm(name + " in " + zone(), habits, new PostgresSpeller(readers, column))
                : new StoredForm(name, habits, null);
    }

    @Override
    public Optional<RowHasher> hasher(RowHasher.Place place) {
        return Optional.of(
                switch (place) {
                    case SERVER -> ServerHasher.ofBinary(this, readers, columns);
                    case SERVER_PORTABLY -> ServerHasher.ofText(this, readers, columns);
                    case CLIENT -> new WireHasher(this);
                });
    }

    /** The names of all its columns' stored forms. */
    String forms() {
        return IntStream.range(0, columns.size())
                .mapToObj(column -> storedForm(column).name())
                .collect(joining("\n"));
    }

    /** The relation, and a WHERE clause for the rows of a split. */
    String rowsOf(Split split) {
        String[] position = split.position().split(";", -1);
        return from
                + (position[2].equals("0") ? "" : " AND ctid >= '(" + position[2] + ",0)'")
                + (position[3].isEmpty() ? "" : " AND ctid < '(" + position[3] + ",0)'");
    }

    /** Reads the rows of a split that also meet {@code conditions}, each of which follows an AND, and pass a filter. */
    void read(Split split, String conditions, CopyReader.RowFilter filter, Emitter emitter) {
        List<Column> plain = columns.stream().map(CatalogColumn::column).toList();
        boolean passThrough = columns.stream().allMatch(CatalogColumn::portable)
                && emitter.passThroughFormat().equals(Optional.of(CopyBulk.formatOf(plain)));
        String values = plain.stream()
                .map(column -> passThrough ? Sql.name(column.name()) : BinaryDecoder.expression(column))
                .collect(joining(", "));
        try (Session session = readers.get()) {
            CopyReader reader = new CopyReader(session, "SELECT " + values + " FROM " + rowsOf(split) + conditions);
            if (passThrough) {
                reader.passThrough(emitter);
            } else {
                long number = Long.parseLong(split.position().split(";", -1)[1]);
                reader.decode(new BinaryDecoder(plain, number << ROW_BITS), filter, emitter);
            }
        }
    }

    private synchronized String zone() {
        if (zone == null) {
            try (Session session = readers.get()) {
                zone = session.strings("SHOW TimeZone").get(0);
            }
        }
        return zone;
    }
}
