package dev.millrace.agent;

import dev.millrace.engine.run.Report;

/** Hears what an agent's tasks do. Each task calls it from its own thread, and waits for it. */
public interface AgentListener {
    /** A task has committed something, or has found nothing to do. */
    default void ran(Task task, Report report) {}

    /** Some of a task's work has failed, and will be tried again. */
    default void failed(Task task, Throwable failure) {}

    /** A task that had failed works again. */
    default void recovered(Task task) {}

    /** Something is worth knowing that is not a failure. */
    default void notice(Task task, String message) {}
}
