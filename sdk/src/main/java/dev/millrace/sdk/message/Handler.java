package dev.millrace.sdk.message;

import dev.millrace.sdk.error.UsageException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A user's code in a task: a {@link Sharer}, a {@link Subscriber} or a {@link RowHandler}. One thread calls it. It needs a
 * constructor without arguments, in which its task's settings and values are not there yet.
 */
public abstract class Handler {
    private @Nullable Task task;

    /** What the engine lends to a handler. */
    public interface Task {
        String name();

        Map<String, String> config();

        Values values();

        void publish(List<Message> messages);

        boolean isStopping();
    }

    Handler() {}

    /** For the engine. */
    public final void join(Task own) {
        task = own;
    }

    /** Called before anything else when the task starts, and again if it starts anew after a failure. */
    public void onInit() throws Exception {}

    /** Called at the start of each turn, before a poller runs its query. */
    public void onTask() throws Exception {}

    /** Called last, however the task ends, if {@link #onInit} has returned. */
    public void onTearDown() throws Exception {}

    /** The task's own settings. */
    protected final Map<String, String> config() {
        return task().config();
    }

    /** A setting that the task must have. */
    protected final String config(String name) {
        String value = config().get(name);
        if (value == null) {
            throw new UsageException("The handler of " + task().name() + " needs the setting " + name
                    + ". Add it under the task's config.");
        }
        return value;
    }

    protected final Values values() {
        return task().values();
    }

    /** Whether the task has been asked to stop, so that long work should return. */
    protected final boolean isStopping() {
        return task().isStopping();
    }

    final Task task() {
        if (task == null) {
            throw new IllegalStateException("A handler has no task before onInit");
        }
        return task;
    }
}
