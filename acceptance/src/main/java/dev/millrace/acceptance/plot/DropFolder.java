package dev.millrace.acceptance.plot;

import dev.millrace.acceptance.rig.Stage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Files that keep arriving in a folder, appended to a table without a key: directly, or by a sharer through a queue. */
final class DropFolder implements Plot {
    private static final int ROWS = 50;

    private final Path folder;
    private final Stage.End target;
    private final List<List<String>> commands;
    private final String column;
    private final AtomicInteger files = new AtomicInteger();
    private ScheduledExecutorService dropper = Executors.newSingleThreadScheduledExecutor();

    /** Takes no queue if there is to be none. */
    DropFolder(Stage stage, @Nullable String through, String to) throws IOException {
        folder = Files.createDirectory(stage.note("drop"));
        target = stage.target(to);
        if (through == null) {
            column = "n";
            commands = List.of(
                    Plots.follow(folder + "/", target.endpoint(), "--into=drops", "--mode=append", "--from=settle=0"));
        } else {
            String queue = stage.queue(through);
            column = "value";
            commands = List.of(
                    Plots.follow(
                            "handler:" + Plots.copy("Lines.java", stage),
                            queue,
                            "--name=lines",
                            "--from=$folder=" + folder),
                    Plots.follow(queue, target.endpoint(), "--into=drops", "--mode=append"));
        }
    }

    @Override
    public List<List<String>> commands() {
        return commands;
    }

    @Override
    public void stir() {
        dropper = Executors.newSingleThreadScheduledExecutor();
        Future<?> unused = dropper.scheduleWithFixedDelay(this::drop, 0, 150, TimeUnit.MILLISECONDS);
    }

    @Override
    public void calm() {
        CompletableFuture.runAsync(dropper::shutdown, dropper.isShutdown() ? Runnable::run : dropper)
                .join();
    }

    @Override
    public boolean givesWay() {
        return commands.size() > 1;
    }

    @Override
    public String glance() {
        return target.database().row("SELECT count(*) FROM drops");
    }

    @Override
    public List<String> expected() {
        return numbers(0, files.get());
    }

    @Override
    public List<String> actual() {
        return target.database().rows("SELECT " + column + " FROM drops");
    }

    private void drop() {
        int file = files.get();
        try {
            Path draft = Files.writeString(
                    folder.resolve("next.part"), "n\n" + String.join("\n", numbers(file, file + 1)) + "\n");
            Files.move(draft, folder.resolve(file + ".csv"));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        files.incrementAndGet();
    }

    private static List<String> numbers(int fromFile, int toFile) {
        return IntStream.range(fromFile * ROWS, toFile * ROWS)
                .mapToObj(Integer::toString)
                .toList();
    }
}
