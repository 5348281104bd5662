package dev.millrace.sdk.message;

/** Says why a subscriber could not deal with a message. The reason goes into the dead letter and the receipt. */
public class SubscribeException extends Exception {
    public SubscribeException(String reason) {
        super(reason);
    }

    public SubscribeException(String reason, Throwable cause) {
        super(reason, cause);
    }
}
