package dev.millrace.bench.program;

import dev.millrace.agent.Agent;
import dev.millrace.agent.AgentListener;
import dev.millrace.agent.Task;
import dev.millrace.agent.TaskStatus;
import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.flow.Side;
import java.util.List;

/** Runs one flow through the agent's API, as a program of a user's would. */
public final class Embed {
    private Embed() {}

    /** Takes a source and a target. */
    public static void main(String[] arguments) {
        Task copy = Task.of("copy", Flow.of(Side.of(arguments[0]), Side.of(arguments[1])));
        try (Agent agent = new Agent(List.of(copy), new AgentListener() {})) {
            TaskStatus status = agent.runOnce().get(0);
            if (status.failures() > 0) {
                throw new IllegalStateException(status.error());
            }
        }
    }
}
