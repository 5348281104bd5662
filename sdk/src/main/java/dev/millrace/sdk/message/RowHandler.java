package dev.millrace.sdk.message;

/** Takes the rows that a poller finds, one at a time. After a crash it may be given the last few again. */
public abstract class RowHandler extends Handler {
    /** Deals with a row. If it throws, the row is tried again and in the end kept as a dead letter. */
    public abstract void onRow(Row row) throws Exception;
}
