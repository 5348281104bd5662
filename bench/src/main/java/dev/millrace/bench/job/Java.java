package dev.millrace.bench.job;

import dev.millrace.bench.contest.Command;
import java.util.stream.Stream;

/** The benchmark's own programs. */
final class Java {
    static final String CORES = Integer.toString(Runtime.getRuntime().availableProcessors());

    private Java() {}

    /** With the collector that the launcher uses. Like the launcher, it takes {@code JAVA_OPTS}. */
    static Command run(Class<?> program, Object... arguments) {
        return Command.of(Stream.of(arguments).map(Object::toString).toArray(String[]::new))
                .under(
                        "bash",
                        "-c",
                        "exec java -XX:+UseSerialGC -Xms128m -Xmn64m $JAVA_OPTS \"$@\"",
                        "-",
                        "-cp",
                        System.getProperty("java.class.path"),
                        program.getName());
    }
}
