package dev.millrace.sdk.message;

/** What a subscriber tells a message's sender, if that has asked. */
public record Receipt(Status status, String reason) {
    public static final Receipt SUCCESS = new Receipt(Status.SUCCESS, "");

    /** How far a message has got. */
    public enum Status {
        SUCCESS,
        /** It has arrived, and its outcome is still open. */
        PENDING,
        ERROR
    }

    public static Receipt pending(String reason) {
        return new Receipt(Status.PENDING, reason);
    }

    public static Receipt error(String reason) {
        return new Receipt(Status.ERROR, reason);
    }
}
