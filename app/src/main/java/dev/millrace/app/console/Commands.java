package dev.millrace.app.console;

import dev.millrace.agent.Task;
import dev.millrace.engine.flow.Flow;

/** Gives the command that does what one of a task's flows does. */
interface Commands {
    String of(Task task, Flow flow, boolean follows);
}
