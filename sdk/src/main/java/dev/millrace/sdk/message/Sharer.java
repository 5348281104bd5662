package dev.millrace.sdk.message;

import java.util.List;

/** Makes messages. */
public abstract class Sharer extends Handler {
    /** Publishes whatever is new. It is called at the task's interval, and again after a while if it throws. */
    public abstract void processMessages() throws Exception;

    /**
     * Returns once the message is safely in the queue. Values that were set before the call commit with it, so a sharer
     * that notes its place first publishes each message exactly once.
     */
    protected final void publish(Message message) {
        publish(List.of(message));
    }

    /** The same for many, all or none, at about the cost of one. */
    protected final void publish(List<Message> messages) {
        task().publish(messages);
    }
}
