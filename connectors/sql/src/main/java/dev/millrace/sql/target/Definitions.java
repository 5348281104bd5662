package dev.millrace.sql.target;

/** What a database can do with the definitions of tables, which decides how a new one comes to be seen. */
public enum Definitions {
    /** They commit and roll back with rows, so a hidden table is renamed inside the publishing transaction. */
    TRANSACTIONAL,
    /** They commit at once, so a hidden table is renamed after its state has committed, and is otherwise loaded again. */
    RENAMED_LAST,
    /** They may commit at once and there is no renaming, so a table is made empty just before it is published. */
    CREATED_FIRST
}
