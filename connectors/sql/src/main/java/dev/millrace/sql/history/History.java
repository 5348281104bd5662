package dev.millrace.sql.history;

import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.schema.Typing;
import dev.millrace.sdk.source.ScanRequest;
import dev.millrace.sdk.source.Selection;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;
import java.util.List;
import java.util.stream.IntStream;

/** The table in which the triggers of all flows record keys, through one session. */
public final class History {
    public static final String NAME = TableName.RESERVED_PREFIX + "history";

    static final String FLOWS = NAME + "_flows";
    static final String FEEDS = NAME + "_feeds";

    /** All the tables that Millrace keeps in a source. */
    public static final List<String> TABLES = List.of(NAME, FLOWS, FEEDS);

    /** The most ids to keep in memory. Rows beyond them stay in the history, and their keys are merely read once more. */
    static final int MOST_IDS = 8_000_000;

    private static final int DELETED_AT_ONCE = 20_000;

    private final HistoryDialect dialect;
    private final Session session;
    private final TableName table;

    History(HistoryDialect dialect, Session session) {
        this.dialect = dialect;
        this.session = session;
        table = dialect.locate(session, NAME);
    }

    TableName table() {
        return table;
    }

    void create() {
        dialect.createHistory(
                        Sql.name(table),
                        type -> IntStream.rangeClosed(1, Feed.KEY_COLUMNS)
                                .mapToObj(place -> "key" + place + " " + type)
                                .collect(joining(", ")))
                .forEach(session::execute);
    }

    /** What follows FROM to pick a feed's rows, as {@code h}. */
    String rowsOf(String feed) {
        return Sql.name(table) + " h WHERE h.feed = " + feed;
    }

    long count(long feed) {
        return session.number("SELECT count(*) FROM " + rowsOf(Long.toString(feed)));
    }

    /** The first of a feed's rows that the session can see. */
    Ids list(long feed, int most) {
        List<Column> id = List.of(new Column("id", DataType.of(Kind.INT64), Typing.DECLARED));
        Ids ids = new Ids(feed);
        dialect.read(
                session,
                new Table(table, id),
                new ScanRequest(Selection.of(table), id),
                rowsOf(Long.toString(feed)) + " ORDER BY id LIMIT " + most,
                rows -> {
                    Batch batch = (Batch) rows;
                    for (int row = 0; row < batch.size(); row++) {
                        ids.add(batch.column(0).getLong(row));
                    }
                });
        return ids;
    }

    /** Deletes exactly these rows. One between them may belong to a transaction that committed later. */
    void delete(Ids ids) {
        ids.inLots(DELETED_AT_ONCE, lot -> session.execute(dialect.delete(Sql.name(table), ids.feed(), lot)));
    }

    /** Deletes all rows of a feed that has no triggers any more. */
    void clear(long feed) {
        for (long number : new long[] {feed, -feed}) {
            for (Ids ids = list(number, MOST_IDS); ids.size() > 0; ids = list(number, MOST_IDS)) {
                delete(ids);
            }
        }
    }
}
