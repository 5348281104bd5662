package dev.millrace.sdk.message;

/** Takes a queue's messages, one at a time and in order. After a crash it may be given the last few again. */
public abstract class Subscriber extends Handler {
    /** Returns whether the message is dealt with. If not, or if it throws, it is tried again and in the end kept as a dead letter. */
    public abstract boolean processMessage(Message message) throws SubscribeException;

    /** What to tell a sender who has asked for receipts, in place of the usual report. */
    public Receipt receipt(Message message, Receipt usual) {
        return usual;
    }
}
