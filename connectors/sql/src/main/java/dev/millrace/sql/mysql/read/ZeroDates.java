package dev.millrace.sql.mysql.read;

/** What becomes of a date that is no day of the calendar, in a column that is read as dates. */
public enum ZeroDates {
    /** Its row is rejected. */
    REJECT,
    /** One that is all zeros becomes NULL. Any other, such as 2026-00-15, says something, so its row is rejected. */
    NULL,
    /** The whole column becomes text. */
    TEXT
}
