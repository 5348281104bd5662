package dev.millrace.sql.mysql.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.EncodedRows;
import dev.millrace.sdk.batch.Rows;
import dev.millrace.sdk.batch.Vector;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.text.TextCodec;
import dev.millrace.sql.jdbc.RefusedException;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import dev.millrace.sql.mysql.catalog.MysqlType;
import dev.millrace.sql.mysql.catalog.Server;
import dev.millrace.sql.target.Bulk;
import java.io.ByteArrayInputStream;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Fills a table with LOAD DATA LOCAL, or with INSERT statements of many rows. LOAD DATA LOCAL turns errors into
 * warnings, so a statement with any warning is refused.
 */
public final class MysqlBulk implements Bulk {
    // Long enough that round trips do not show, even over a slow link.
    private static final int STATEMENT_BYTES = 4 << 20;

    private final List<Column> columns;
    private final Map<Integer, Limit> limits = new LinkedHashMap<>();
    private final RowEncoder encoder;
    private final boolean inserts;
    private final String statement;
    private final long maxBytes;

    /**
     * Prepares to fill a table.
     *
     * @param stored the type of each column there
     * @param inserts whether to use INSERT
     */
    public MysqlBulk(TableName table, List<Column> columns, List<MysqlType> stored, Server server, boolean inserts) {
        this.columns = columns;
        this.inserts = inserts;
        encoder = new RowEncoder(columns, stored, inserts);
        for (int index = 0; index < columns.size(); index++) {
            int column = index;
            Limit.of(stored.get(index), columns.get(index).type(), server)
                    .ifPresent(limit -> limits.put(column, limit));
        }
        statement = inserts
                ? "INSERT INTO " + Sql.name(table) + " ("
                        + Sql.names(columns.stream().map(Column::name).toList()) + ") VALUES "
                : loadStatement(table);
        maxBytes = server.maxPacket() - statement.getBytes(UTF_8).length - 16;
    }

    private String loadStatement(TableName table) {
        StringJoiner fields = new StringJoiner(", ", " (", ")");
        StringJoiner assignments = new StringJoiner(", ", " SET ", "").setEmptyValue("");
        for (int index = 0; index < columns.size(); index++) {
            String name = Sql.name(columns.get(index).name());
            RowEncoder.Form form = encoder.form(index);
            if (form == RowEncoder.Form.HEX || form == RowEncoder.Form.BITS) {
                fields.add("@v" + index);
                assignments.add(name + " = "
                        + (form == RowEncoder.Form.HEX
                                ? "unhex(@v" + index + ")"
                                : "CAST(@v" + index + " AS UNSIGNED)"));
            } else {
                fields.add(name);
            }
        }
        return "LOAD DATA LOCAL INFILE 'millrace' INTO TABLE " + Sql.name(table) + " CHARACTER SET utf8mb4" + fields
                + assignments;
    }

    /** A batch with a row to refuse, or too long for one statement, stays as it is, for the writer to go through. */
    @Override
    public Rows encode(Batch batch) {
        if (refusal(batch) != null) {
            return batch;
        }
        ByteSink out = new ByteSink((int) batch.dataBytes() + 12 * batch.size() * batch.width());
        for (int row = 0; row < batch.size(); row++) {
            encoder.encode(batch, row, out);
        }
        return out.size() > maxBytes ? batch : new EncodedRows(out, batch.size());
    }

    @Override
    public Channel open(Session session) {
        return new StatementChannel(session);
    }

    private @Nullable RefusedException refusal(Batch batch) {
        RefusedException first = null;
        for (Map.Entry<Integer, Limit> limit : limits.entrySet()) {
            Vector values = batch.column(limit.getKey());
            for (int row = 0; row < (first == null ? batch.size() : first.row()); row++) {
                String problem = values.isNull(row) ? null : limit.getValue().problem(values, row);
                if (problem != null) {
                    byte[] text = requireNonNull(TextCodec.text(values, row)).getBytes(UTF_8);
                    first = new RefusedException(
                            TextCodec.reason(columns.get(limit.getKey()).name(), text, 0, text.length, problem),
                            false,
                            row,
                            null);
                }
            }
        }
        return first;
    }

    private final class StatementChannel implements Channel {
        private final Session session;
        private final ByteSink pending = new ByteSink(0);
        private long pendingRows;
        private long written;

        StatementChannel(Session session) {
            this.session = session;
        }

        @Override
        public void send(Rows rows, boolean passingThrough) {
            try {
                if (rows instanceof EncodedRows encoded) {
                    add(encoded.bytes(), encoded.size());
                } else {
                    sendEach((Batch) rows);
                }
            } catch (RefusedException refusal) {
                reset();
                throw refusal;
            }
        }

        @Override
        public long finish() {
            try {
                execute();
                return written;
            } finally {
                reset();
            }
        }

        /** Row locks must not wait for a writer that is idle, and a commit costs little beside a split. */
        @Override
        public Backlog backlog() {
            return Backlog.WORTH_COMMITTING;
        }

        @Override
        public void close() {}

        private void sendEach(Batch batch) {
            RefusedException refusal = refusal(batch);
            if (refusal != null) {
                throw refusal;
            }
            ByteSink line = new ByteSink(0);
            for (int row = 0; row < batch.size(); row++) {
                line.resize(0);
                encoder.encode(batch, row, line);
                if (line.size() > maxBytes) {
                    // Its reject could not be stored either.
                    throw new MillraceException(
                            "A row takes " + line.size()
                                    + " bytes to send, which is more than the target's max_allowed_packet. Raise that setting and run again.");
                }
                add(line, 1);
            }
        }

        private void add(ByteSink bytes, int rows) {
            if (pending.size() + bytes.size() > Math.min(STATEMENT_BYTES, maxBytes)) {
                execute();
            }
            pending.put(bytes.array(), 0, bytes.size());
            pendingRows += rows;
        }

        private void execute() {
            if (pendingRows == 0) {
                return;
            }
            long count = session.call(connection -> {
                try (Statement plain = Session.plainStatement(connection)) {
                    if (!inserts) {
                        plain.unwrap(org.mariadb.jdbc.Statement.class)
                                .setLocalInfileInputStream(
                                        new ByteArrayInputStream(pending.array(), 0, pending.size()));
                    }
                    long added = plain.executeLargeUpdate(
                            inserts
                                    ? statement + new String(pending.array(), 1, pending.size() - 1, UTF_8)
                                    : statement);
                    requireNoWarning(plain.getWarnings());
                    return added;
                }
            });
            if (count != pendingRows) {
                throw new RefusedException("the server left the row out");
            }
            written += count;
            pending.resize(0);
            pendingRows = 0;
        }

        private void requireNoWarning(@Nullable SQLWarning first) {
            for (SQLWarning warning = first; warning != null; warning = warning.getNextWarning()) {
                Complaint complaint = new Complaint(warning.getErrorCode(), String.valueOf(warning.getMessage()));
                if (!complaint.isHarmless()) {
                    RefusedException refusal = complaint.refusal(null);
                    // The server counts from the start of the statement, and not every warning counts rows of ours.
                    throw written == 0
                            ? refusal
                            : new RefusedException(
                                    refusal.getMessage(), refusal.isKeyConflict(), RefusedException.UNKNOWN_ROW, null);
                }
            }
        }

        private void reset() {
            pending.resize(0);
            pendingRows = 0;
            written = 0;
        }
    }
}
