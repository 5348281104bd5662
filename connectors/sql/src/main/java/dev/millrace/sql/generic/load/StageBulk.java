package dev.millrace.sql.generic.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.Boxed;
import dev.millrace.sdk.batch.Rows;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.state.Mode;
import dev.millrace.sdk.target.LoadRequest;
import dev.millrace.sdk.text.TextCodec;
import dev.millrace.sql.generic.catalog.Features;
import dev.millrace.sql.generic.value.Cell;
import dev.millrace.sql.generic.value.Queries;
import dev.millrace.sql.generic.value.SqlColumn;
import dev.millrace.sql.generic.value.Values;
import dev.millrace.sql.jdbc.RefusedException;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import dev.millrace.sql.target.Bulk;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Fills a stage with batches of INSERT, and reads each batch back. Nothing tells how an unknown database rounds, cuts or
 * recodes a value, but the stage has the target's types, so a row that comes back changed is refused.
 */
public record StageBulk(Features features, TableName stage, LoadRequest request) implements Bulk {
    @Override
    public Rows encode(Batch batch) {
        return batch;
    }

    @Override
    public Channel open(Session session) {
        return new CheckedChannel(session);
    }

    private final class CheckedChannel implements Channel {
        private final Session session;
        private final List<Cell> cells;
        private final List<Cell> own;
        private final String insert;
        private final boolean digests;
        private int place;
        private long written;

        CheckedChannel(Session session) {
            this.session = session;
            List<SqlColumn> columns = SqlColumn.allOf(session, Sql.name(stage));
            cells = features.cells(columns);
            own = cells.subList(0, request.table().columns().size());
            insert = "INSERT INTO " + Sql.name(stage) + " VALUES (" + Sql.marks(cells.size()) + ")";
            digests = request.table().key().isEmpty() && request.mode() == Mode.MIRROR && request.existing() != null;
            place = StageColumns.nextPlace(session, Sql.name(stage));
        }

        @Override
        public void send(Rows rows, boolean passingThrough) {
            Batch batch = (Batch) rows;
            long before = written;
            written = 0;
            List<List<@Nullable Object>> sent = new ArrayList<>(batch.size());
            for (int row = 0; row < batch.size(); row++) {
                sent.add(values(batch, row));
            }
            Batches.run(session, insert, cells, sent);
            readBack(sent);
            place = Math.addExact(place, sent.size());
            written = before + sent.size();
        }

        @Override
        public long finish() {
            long total = written;
            written = 0;
            return total;
        }

        @Override
        public void close() {
            // No statement outlives its batch.
        }

        /** The batch's columns, and then the digest and the place. */
        private List<@Nullable Object> values(Batch batch, int row) {
            List<@Nullable Object> values = new ArrayList<>(cells.size());
            for (int index = 0; index < batch.width(); index++) {
                values.add(
                        batch.column(index).isNull(row)
                                ? null
                                : stored(
                                        batch.column(index),
                                        row,
                                        cells.get(index).column()));
            }
            values.add(digests ? Cell.digest(own, values) : null);
            values.add((long) place + row);
            return values;
        }

        /** A value in the type of its column, which may only stand in for its own. */
        private Object stored(Vector values, int row, SqlColumn column) {
            Kind kind = values.type().kind();
            Object value;
            if (kind == column.type().kind() && column.type().holds(values.type())) {
                value = Boxed.get(values, row);
            } else {
                boolean flagAsNumber = kind == Kind.BOOLEAN && column.type().kind() != Kind.TEXT;
                byte[] text = (flagAsNumber
                                ? Long.toString(values.getLong(row))
                                : requireNonNull(TextCodec.text(values, row)))
                        .getBytes(UTF_8);
                Vector converted = new Vector(column.type(), 1, text.length);
                String problem = TextCodec.of(column.type()).parse(text, 0, text.length, converted);
                if (problem != null) {
                    throw refusal(TextCodec.reason(column.name(), text, 0, text.length, problem), row);
                }
                value = Boxed.get(converted, 0);
            }
            if (value == null) {
                throw refusal(
                        "column " + column.name() + ": \"" + TextCodec.text(values, row)
                                + "\" cannot be written through JDBC",
                        row);
            }
            return value;
        }

        private void readBack(List<List<@Nullable Object>> sent) {
            String query = "SELECT " + Sql.names(request.table().columnNames()) + " FROM " + Sql.name(stage) + " WHERE "
                    + StageColumns.PLACE + " >= " + place + " ORDER BY " + StageColumns.PLACE;
            int found = Queries.over(session, query, result -> {
                int row = 0;
                for (; result.next(); row++) {
                    for (int index = 0; index < own.size() && row < sent.size(); index++) {
                        requireSame(
                                own.get(index),
                                sent.get(row).get(index),
                                own.get(index).read(result, index + 1),
                                row);
                    }
                }
                return row;
            });
            if (found != sent.size()) {
                throw new MillraceException("Something else changed the staged rows of "
                        + request.table().name() + ", so nothing was published. Run again.");
            }
        }
    }

    private static void requireSame(Cell cell, @Nullable Object sent, @Nullable Object found, int row) {
        if (!cell.same(sent, found)) {
            String stored = found == null
                    ? "NULL"
                    : '"' + Values.text(found, cell.column().type()).replaceFirst("(?s)(.{60}).+", "$1...") + '"';
            throw refusal(cell.reason(Objects.requireNonNullElse(sent, "NULL"), "would be stored as " + stored), row);
        }
    }

    private static RefusedException refusal(String reason, int row) {
        return new RefusedException(reason, false, row, null);
    }
}
