package dev.millrace.acceptance.plot;

import static java.util.Objects.requireNonNull;

import dev.millrace.acceptance.rig.Stage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Every kind of flow, named as {@code how:source>target} or {@code how:source>queue>target}, and perhaps {@code @flink}. */
public final class Plots {
    public static final List<String> ALL = List.of(
            "log:postgres>postgres",
            "log:mariadb>mariadb",
            "log:postgres>sqlite",
            "log:mariadb>postgres",
            "triggers:postgres>mariadb",
            "triggers:mariadb>sqlite",
            "triggers:sqlite>postgres",
            "cursor:postgres>sqlite",
            "cursor:mariadb>postgres",
            "cursor:sqlite>mariadb",
            "cursor-append:postgres>mariadb",
            "cursor-append:mariadb>postgres",
            "poller:postgres>postgres",
            "outbox:mariadb>postgres",
            "outbox:postgres>embedded>postgres",
            "outbox:postgres>rabbitmq>mariadb",
            "outbox:mariadb>kafka>postgres",
            "outbox:sqlite>embedded>handler",
            "log:postgres>kafka>postgres",
            "log:mariadb>rabbitmq>sqlite",
            "triggers:sqlite>embedded>mariadb",
            "drop:csv>postgres",
            "drop:csv>sqlite",
            "mirror:postgres>postgres",
            "mirror:mariadb>sqlite",
            "mirror:sqlite>mariadb",
            "mirror:postgres>csv",
            "mirror:harvester>postgres",
            "merge:csv>mariadb",
            "merge:csv>sqlite",
            "append:csv>postgres",
            "append:csv>mariadb",
            "append:csv>csv",
            "sharer:csv>embedded>postgres",
            "sharer:csv>rabbitmq>mariadb",
            "mirror:router>postgres",
            "mirror:harvest>postgres",
            "mirror:h2>postgres",
            "mirror:postgres>h2",
            "append:csv>h2",
            "log:postgres>h2",
            "mirror:postgres>postgres@flink",
            "append:csv>postgres@flink",
            "merge:csv>mariadb@flink",
            "log:postgres>postgres@flink");

    private Plots() {}

    /** Sets one up. Any name of that form will do, listed or not. */
    public static Plot of(String name, Stage stage, Random random) throws IOException {
        if (name.endsWith("@flink")) {
            stage.useCluster();
        }
        String[] parts = name.replace("@flink", "").split("[:>]");
        String how = parts[0];
        String from = parts[1];
        String queue = parts.length > 3 ? parts[2] : null;
        String to = parts[parts.length - 1];
        return switch (how) {
            case "log", "triggers" -> new Replica(stage, random, "--changes=" + how, from, queue, to);
            case "cursor" -> new Replica(stage, random, "--cursor=modified", from, queue, to);
            case "cursor-append" -> new Tokens(stage, random, Tokens.Way.CURSOR, from, queue, to);
            case "poller" -> new Tokens(stage, random, Tokens.Way.POLLER, from, queue, to);
            case "outbox" -> new Tokens(stage, random, Tokens.Way.OUTBOX, from, queue, to);
            case "drop", "sharer" -> new DropFolder(stage, queue, to);
            default -> new Load(stage, random, from, to, how);
        };
    }

    static List<String> follow(String source, String target, String... flags) {
        return Stream.concat(Stream.of("sync", source, target, "--follow", "--interval=100ms"), Stream.of(flags))
                .toList();
    }

    /** Puts one of the user's classes where Millrace can compile it. */
    static Path copy(String name, Stage stage) throws IOException {
        try (InputStream source = requireNonNull(Plots.class.getResourceAsStream(name + ".txt"))) {
            return Files.write(stage.note(name), source.readAllBytes());
        }
    }

    static List<String> lines(Path file) {
        try {
            return Files.readAllLines(file);
        } catch (IOException missing) {
            throw new IllegalStateException(missing);
        }
    }
}
