package dev.millrace.engine.spread;

import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.flow.Workers;
import dev.millrace.engine.open.Connectors;
import dev.millrace.engine.open.Opener;
import dev.millrace.sdk.connector.Surroundings;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.Futures;
import dev.millrace.sdk.state.FencedException;
import dev.millrace.sdk.state.TableState;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A flow with all that it takes along to a cluster, as plain data. Files are named by their paths on the user's machine.
 *
 * @param name what the flow's state is kept under
 * @param variableNames those that its connectors read, whether or not the user has set them
 * @param jars the user's jars and source files, and folders of jars
 * @param compiled the classes of those source files, since a worker's Java may have no compiler
 * @param prefix as in {@link Surroundings}
 */
public record Luggage(
        Flow flow,
        String name,
        Set<String> variableNames,
        Map<String, String> variables,
        Map<String, String> properties,
        List<String> jars,
        Map<String, Map<String, byte[]>> compiled,
        List<Sight> sights,
        String prefix) {
    /**
     * Makes this process stand in for the user's machine.
     *
     * @param copies where each of {@code jars} is here
     */
    public void unpack(List<Path> copies, String classPath) {
        // A worker's own variables of the same kind would lead it elsewhere than the user's machine goes. Its passwords
        // may serve.
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment
                .keySet()
                .removeIf(variable ->
                        variableNames.contains(variable) && !variable.matches(".*(PASSWORD|PWD|KEY|TOKEN|SSL).*"));
        environment.putAll(variables);
        Map<Path, Path> places = new HashMap<>();
        IntStream.range(0, jars.size()).forEach(index -> places.put(Path.of(jars.get(index)), copies.get(index)));
        Map<Path, Map<String, byte[]>> classes = new HashMap<>();
        compiled.forEach((file, own) -> classes.put(Path.of(file), own));
        new Surroundings(environment, properties, places, classes, classPath, prefix).adopt();
    }

    /**
     * Refuses the flow, before it has touched anything, unless the workers see what the user's machine does.
     *
     * @param aged whether the files may have been cleared away since, as those in a drop folder are
     */
    public void requireSight(Workers workers, Connectors connectors, boolean aged) {
        Futures.join(workers.askEach(
                new Order.Look(aged ? sights.stream().map(Sight::ofPlaceAlone).toList() : sights)));
        if (!connectors.nameOf(flow).equals(name)) {
            throw new UsageException("The workers know this flow as " + connectors.nameOf(flow)
                    + ", and this machine as " + name + ". Spell out its ends, without links or defaults.");
        }
    }

    /**
     * Keeps a job that starts again from taking its tables back from a later command, since its claims would be the newest.
     *
     * @param restarts whether it may go on from what it has published itself
     */
    public void requireNoSuccessor(String lineage, boolean restarts, Connectors connectors) {
        try (Opener opener = new Opener(connectors, notice -> {})) {
            for (TableState table :
                    opener.target(flow.target(), flow.state()).state().tables()) {
                String run = table.flow().equals(name) && table.published() != null
                        ? table.published().run()
                        : "";
                if (run.startsWith(lineage) && !restarts) {
                    throw new MillraceException(
                            "The job was cut off after its full refresh had begun. Run the flow again.");
                }
                if (!run.startsWith(lineage) && run.compareTo(lineage) > 0) {
                    throw new FencedException(table.table());
                }
            }
        }
    }

    @Override
    public String toString() {
        return "the luggage of " + name;
    }
}
