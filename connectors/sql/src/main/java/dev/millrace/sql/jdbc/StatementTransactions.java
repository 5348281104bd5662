package dev.millrace.sql.jdbc;

/** Transactions by SQL statements, on a connection that stays in auto-commit mode. */
final class StatementTransactions implements Transactions {
    private final Session session;
    private final String start;
    // In MySQL a savepoint replaces another of its name.
    private int depth;

    StatementTransactions(Session session, String start) {
        this.session = session;
        this.start = start;
    }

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
        session.execute("SAVEPOINT millrace" + ++depth);
    }

    @Override
    public void releaseSavepoint() {
        session.execute("RELEASE SAVEPOINT millrace" + depth--);
    }

    @Override
    public void rollBackToSavepoint() {
        session.execute("ROLLBACK TO SAVEPOINT millrace" + depth);
        releaseSavepoint();
    }
}
