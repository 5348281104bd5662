package dev.millrace.sql.mysql.binlog.event;

/** A byte in one of the server's files, ordered as the log is. */
public record Place(String file, long offset) implements Comparable<Place> {

    /** Where a file's first event is. */
    public static Place startOf(String file) {
        return new Place(file, 4);
    }

    @Override
    public int compareTo(Place other) {
        return file.equals(other.file) ? Long.compare(offset, other.offset) : Long.compare(number(), other.number());
    }

    private long number() {
        return Long.parseLong(file.substring(file.lastIndexOf('.') + 1));
    }
}
