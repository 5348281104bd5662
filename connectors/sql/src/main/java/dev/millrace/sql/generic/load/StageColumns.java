package dev.millrace.sql.generic.load;

import dev.millrace.sdk.schema.Kind;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sql.difference.Stage;
import dev.millrace.sql.generic.catalog.TypeNames;
import dev.millrace.sql.jdbc.Session;
import dev.millrace.sql.jdbc.Sql;

/** A stage's own columns, quoted. Besides the load's rows it holds marks: rows whose {@link #KEEP} is not NULL. */
public final class StageColumns {
    /** Numbers the rows in the order of their writing, with few gaps, so that a set of them is a set of bits. */
    static final String PLACE = Sql.name(TableName.RESERVED_PREFIX + "place");

    /** Stands for the values of a row that has no key. */
    static final String DIGEST_NAME = TableName.RESERVED_PREFIX + "digest";

    static final String DIGEST = Sql.name(DIGEST_NAME);

    static final String LOCATOR = Sql.name(Stage.LOCATOR);
    static final String KEEP = Sql.name(Stage.KEEP);

    /** The locator of a mark for one of the target's own rows. That for a rejected row's key has -1. */
    static final int OF_TARGET = -2;

    private static final int DIGEST_LENGTH = 32;

    private StageColumns() {}

    /** The declarations of the columns that only this connector's stages have. */
    public static String declare(TypeNames types, TableName stage) {
        return DIGEST + " " + types.sortedText(DIGEST_LENGTH) + ", " + PLACE + " "
                + types.declare(Kind.INT32).sql() + " NOT NULL, CONSTRAINT " + Sql.name(stage.name() + "_pk")
                + " PRIMARY KEY (" + PLACE + ")";
    }

    /** The first place that follows all rows. */
    static int nextPlace(Session session, String stage) {
        return Math.toIntExact(session.number("SELECT MAX(" + PLACE + ") FROM " + stage) + 1);
    }
}
