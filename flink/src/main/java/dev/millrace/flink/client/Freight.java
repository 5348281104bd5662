package dev.millrace.flink.client;

import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.open.Connectors;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Leaves behind the libraries of connectors that a flow does not use. Flink takes about a second for each 15 MB of a job. */
final class Freight {
    /** How the names of a connector's own jars start. Any that none claims always goes. */
    private static final Map<String, String> LIBRARIES = Map.of(
            "postgres", "postgresql",
            "mysql", "mariadb",
            "sqlite", "sqlite",
            "file", "millrace-connector-file|parquet|zstd|snappy|lz4|dec|woodstox|stax2|commons",
            "kafka", "millrace-connector-bus|kafka|zstd|snappy|lz4",
            "rabbitmq", "millrace-connector-bus|amqp|netty");

    private static final String ANNOTATIONS = "(checker-qual|jspecify|javax.annotation-api)-.*";

    private Freight() {}

    static List<Path> of(Flow flow, Connectors connectors, List<Path> jars) {
        List<String> used = Stream.concat(
                        Stream.of(flow.source().endpoint(), flow.target().endpoint()), Stream.ofNullable(flow.state()))
                .map(end -> connectors.find(end).name())
                .toList();
        // Each jar costs the JobManager some 50 ms, however small it is.
        return jars.stream()
                .filter(jar -> !String.valueOf(jar.getFileName()).matches(ANNOTATIONS))
                .filter(jar -> isAmong(jar, used) || !isAmong(jar, LIBRARIES.keySet()))
                .toList();
    }

    private static boolean isAmong(Path jar, Collection<String> connectors) {
        return connectors.stream()
                .map(LIBRARIES::get)
                .anyMatch(starts ->
                        starts != null && String.valueOf(jar.getFileName()).matches("(" + starts + ")-.*"));
    }
}
