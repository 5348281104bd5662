package dev.millrace.sql.mysql.binlog.statement;

import dev.millrace.sdk.schema.TableName;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Something that a statement did, or may have done. Tables are named with their databases. */
public sealed interface Effect {

    /** One that is about a single table. */
    sealed interface OnTable extends Effect {
        TableName table();
    }

    /** Steers a transaction. The name is that of a savepoint, or the id of an XA transaction. */
    record Control(Step step, String name) implements Effect {}

    /** What a {@link Control} does. */
    enum Step {
        BEGIN,
        COMMIT,
        ROLLBACK,
        SAVEPOINT,
        ROLLBACK_TO,
        XA_START,
        XA_END,
        XA_COMMIT,
        XA_ROLLBACK
    }

    /** Changed a table's rows or columns, for a reason that is the end of a sentence. */
    record Rewrite(TableName table, String reason) implements OnTable {}

    /** The same for any table of the databases that it {@code concerns}. */
    record Sweep(Predicate<String> concerns, String reason) implements Effect {}

    /** Added a column at the end of a table, with this constant in every row. */
    record NewColumn(
            TableName table, String column, @Nullable String value) implements OnTable {}

    /** Gave a table a foreign key. */
    record NewLink(TableName table) implements OnTable {}

    /** All rows of a table were deleted at once, which cascades to no other. */
    record Truncation(TableName table) implements OnTable {}
}
