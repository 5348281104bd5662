package dev.millrace.sql.jdbc;

/** How one session starts and ends its transactions. Savepoints nest, and each call is about the innermost. */
public interface Transactions {
    void begin();

    void commit();

    void rollBack();

    void savepoint();

    void releaseSavepoint();

    /** Undoes what followed the savepoint, and releases it. */
    void rollBackToSavepoint();
}
