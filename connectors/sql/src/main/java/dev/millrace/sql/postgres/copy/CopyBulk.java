package dev.millrace.sql.postgres.copy;

import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.batch.EncodedRows;
import dev.millrace.sdk.batch.Rows;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.NativeType;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.jdbc.RefusedException;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import dev.millrace.sql.postgres.catalog.PostgresTypes;
import dev.millrace.sql.target.Bulk;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Fills a table with COPY: binary, unless a column's values exist only as text. */
public final class CopyBulk implements Bulk {
    private final TableName table;
    private final boolean binary;
    private final boolean strict;
    private final Function<Batch, Rows> encoder;
    private final String statement;
    private final String passThroughStatement;
    private final String format;

    /**
     * Prepares to fill a table.
     *
     * @param columns those of the batches
     * @param passed those of rows that pass through
     * @param guarded whether to expect refusals whatever the values, as when the table has constraints
     */
    public CopyBulk(TableName table, List<Column> columns, List<Column> passed, boolean guarded) {
        this.table = table;
        binary = columns.stream().noneMatch(column -> column.type().kind() == Kind.NATIVE);
        encoder = binary ? new BinaryEncoder(columns)::encode : new TextEncoder(columns)::encode;
        strict = guarded || columns.stream().anyMatch(CopyBulk::isCheckedByServer);
        statement = statement(table, columns, binary);
        passThroughStatement = statement(table, passed, true);
        format = formatOf(passed);
    }

    /** Names the binary format of rows with these columns. Two ends agree if their names are equal. */
    public static String formatOf(List<Column> columns) {
        return columns.stream().map(PostgresTypes::declare).collect(joining(", ", "postgres binary copy: ", ""));
    }

    @Override
    public Rows encode(Batch batch) {
        return encoder.apply(batch);
    }

    @Override
    public Optional<String> passThroughFormat() {
        return Optional.of(format);
    }

    /** The socket is a queue too, and readers that race ahead only take the processor from the server. */
    @Override
    public long readAhead() {
        return 2 << 20;
    }

    @Override
    public Channel open(Session session) {
        return new CopyChannel(session);
    }

    /** Whether the server knows rules for a column's values that the engine has not applied already. */
    private static boolean isCheckedByServer(Column column) {
        NativeType own = column.nativeType();
        return column.type().kind() == Kind.NATIVE
                || column.type().kind() == Kind.JSON
                || (own != null && !own.definitions().isEmpty());
    }

    private static String statement(TableName table, List<Column> columns, boolean binary) {
        return "COPY " + Sql.name(table) + " ("
                + Sql.names(columns.stream().map(Column::name).toList()) + ") FROM STDIN"
                + (binary ? " (FORMAT binary)" : "");
    }

    /** Adds the row and column that the server names, which saves searching for them. */
    private RefusedException locate(RefusedException refusal) {
        ServerErrorMessage said =
                refusal.getCause() instanceof PSQLException cause ? cause.getServerErrorMessage() : null;
        // "COPY table, line 7, column price", in whatever language the server speaks.
        Pattern place =
                Pattern.compile("(?m)^COPY " + Pattern.quote(table.name()) + ", [^\\d,]+ (\\d+)(?:, \\S+ ([^:]*))?");
        Matcher found = place.matcher(said == null || said.getWhere() == null ? "" : said.getWhere());
        if (!found.find()) {
            return refusal;
        }
        String column = found.group(2) == null ? "" : "column " + found.group(2) + ": ";
        return new RefusedException(
                column + refusal.getMessage(), refusal.isKeyConflict(), Long.parseLong(found.group(1)) - 1, refusal);
    }

    private final class CopyChannel implements Channel {
        private final Session session;
        private @Nullable CopyIn copy;
        private boolean framed;

        CopyChannel(Session session) {
            this.session = session;
        }

        @Override
        public void send(Rows rows, boolean passingThrough) {
            ByteSink bytes = ((EncodedRows) rows).bytes();
            session.call(connection -> {
                CopyIn open = copy;
                if (open == null) {
                    open = connection
                            .unwrap(PGConnection.class)
                            .getCopyAPI()
                            .copyIn(passingThrough ? passThroughStatement : statement);
                    copy = open;
                    framed = binary || passingThrough;
                    frame(open, Wire.HEADER);
                }
                open.writeToCopy(bytes.array(), 0, bytes.size());
                return open;
            });
        }

        @Override
        public boolean mayRefuse(Batch batch) {
            return strict
                    || IntStream.range(0, batch.width())
                            .mapToObj(batch::column)
                            .anyMatch(values -> values.type().kind() == Kind.TEXT && Wire.hasNul(values.data()));
        }

        @Override
        public long finish() {
            CopyIn open = copy;
            copy = null;
            try {
                return open == null
                        ? 0
                        : session.call(connection -> {
                            frame(open, Wire.TRAILER);
                            return open.endCopy();
                        });
            } catch (RefusedException refusal) {
                throw locate(refusal);
            }
        }

        @Override
        public void close() {
            if (copy != null) {
                session.discard();
            }
        }

        private void frame(CopyIn open, byte[] marker) throws SQLException {
            if (framed) {
                open.writeToCopy(marker, 0, marker.length);
            }
        }
    }
}
