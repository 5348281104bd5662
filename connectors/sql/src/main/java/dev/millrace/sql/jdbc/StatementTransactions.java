package dev.millrace.sql.jdbc;

/** Transactions by SQL statements, on a connection that stays in auto-commit mode. */
record StatementTransactions(Session session, String start) implements Transactions {
    @Override
    public void begin() {
        session.execute(start);
    }

    @Override
    public void commit() {
        session.execute("COMMIT");
    }

    @Override
    public void rollBack() {
        session.execute("ROLLBACK");
    }

    @Override
    public void savepoint() {
        session.execute("SAVEPOINT millrace");
    }

    @Override
    public void releaseSavepoint() {
        session.execute("RELEASE SAVEPOINT millrace");
    }

    @Override
    public void rollBackToSavepoint() {
        session.execute("ROLLBACK TO SAVEPOINT millrace");
        releaseSavepoint();
    }
}
