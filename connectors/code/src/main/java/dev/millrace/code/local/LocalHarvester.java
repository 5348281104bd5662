package dev.millrace.code.local;

import static java.util.stream.Collectors.joining;

import dev.millrace.code.harvester.Harvester;
import dev.millrace.code.harvester.Query;
import dev.millrace.code.harvester.Setup;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.code.Code;
import dev.millrace.sdk.internal.code.CodeName;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.TableName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A user's class in this process. It fills the next batch while the last is being written. */
public final class LocalHarvester implements Harvester {
    private static final int LONGEST_POSITION = 190;

    private final CodeName name;
    private final Instance instance;
    private final Consumer<String> notices;
    private final Thread exitGuard = new Thread(this::guardExit);
    private @Nullable Filler filler;
    private @Nullable Future<Batch> coming;
    private boolean closed;

    /** Compiles the class if need be, and makes an instance. */
    public static LocalHarvester open(CodeName name, Setup setup, Consumer<String> notices) {
        LocalHarvester harvester = new LocalHarvester(name, new Instance(Code.of("harvester", name), setup), notices);
        try {
            Runtime.getRuntime().addShutdownHook(harvester.exitGuard);
            harvester.instance.construct();
            return harvester;
        } catch (RuntimeException failure) {
            harvester.close();
            throw failure;
        }
    }

    /** Refuses a class that does not compile or lacks a method, and runs none of it. */
    public static void check(CodeName name) {
        new Instance(Code.of("harvester", name), new Setup("", "", "", Duration.ZERO)).close();
    }

    private LocalHarvester(CodeName name, Instance instance, Consumer<String> notices) {
        this.name = name;
        this.instance = instance;
        this.notices = notices;
    }

    @Override
    public Map<String, String> database() {
        return ask(() -> {
            Map<String, String> facts = new TreeMap<>();
            ((Map<?, ?>) given(Signature.DATABASE))
                    .forEach((fact, value) -> facts.put(String.valueOf(fact), Objects.toString(value, "")));
            return facts;
        });
    }

    @Override
    public boolean isIncremental() {
        return instance.has(Signature.CHANGED);
    }

    @Override
    public String version() {
        return name.version();
    }

    @Override
    public List<String> tables() {
        return ask(() -> names(Signature.TABLES));
    }

    @Override
    public Table describe(String table) {
        return ask(() -> {
            List<Declaration> declared = new ArrayList<>();
            for (String column : names(Signature.COLUMNS, table)) {
                declared.add(new Declaration(
                        instance.label(), table, column, (Map<?, ?>) given(Signature.COLUMN, table, column)));
            }
            if (declared.isEmpty()) {
                throw mistake("gives no columns for " + table);
            }
            return new Table(
                    TableName.of(table),
                    declared.stream().map(Declaration::column).toList(),
                    declared.stream()
                            .filter(Declaration::isKey)
                            .map(Declaration::name)
                            .toList(),
                    Set.of());
        });
    }

    @Override
    public String position() {
        if (!isIncremental()) {
            throw notIncremental();
        }
        String position = ask(() -> (String) given(Signature.POSITION));
        if (position.length() > LONGEST_POSITION || position.chars().anyMatch(Character::isISOControl)) {
            throw mistake(
                    "gives a position with a control character, or with more than " + LONGEST_POSITION + " characters");
        }
        return position;
    }

    @Override
    public void start(Query query) {
        if (query.rows() != Query.Of.QUERY && !isIncremental()) {
            throw notIncremental();
        }
        giveUp();
        filler = new Filler(instance, query);
        coming = instance.submit(filler::fill);
    }

    @Override
    public @Nullable Batch next() {
        Future<Batch> wanted = coming;
        if (filler == null || wanted == null) {
            return null;
        }
        coming = null;
        Batch batch = instance.await(wanted, filler::hurry);
        if (!filler.hasEnded()) {
            coming = instance.submit(filler::fill);
        }
        return batch.size() == 0 && coming == null ? null : batch;
    }

    /** Whether {@link #next} may give more. */
    public boolean hasMore() {
        return coming != null;
    }

    @Override
    public void cancel() {
        instance.abandon();
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        giveUp();
        instance.close().ifPresent(problem -> notices.accept("warning: " + problem));
        try {
            Runtime.getRuntime().removeShutdownHook(exitGuard);
        } catch (IllegalStateException shuttingDown) {
            // It is running, or has nothing left to do.
        }
    }

    /** A status of 0 from the user's code would pass for a run that is done. */
    private void guardExit() {
        instance.exitPlace().ifPresent(place -> {
            notices.accept("error: The harvester " + instance.label() + " called System.exit" + place
                    + ". Have it throw an exception instead.");
            cancel();
            close();
            Runtime.getRuntime().halt(1);
        });
    }

    private void giveUp() {
        if (filler != null) {
            filler.giveUp();
        }
        coming = null;
    }

    private <T> T ask(Callable<T> question) {
        return instance.await(instance.submit(question), () -> {});
    }

    private Object given(Signature method, Object... arguments) throws ReflectiveOperationException {
        Object answer = instance.call(method, arguments);
        if (answer == null) {
            throw mistake("returns null from " + method
                    + Stream.of(arguments).map(Object::toString).collect(joining(", ", "(", ")")));
        }
        return answer;
    }

    private List<String> names(Signature method, Object... arguments) throws ReflectiveOperationException {
        Set<String> names = new LinkedHashSet<>();
        for (Object each : (List<?>) given(method, arguments)) {
            if (!(each instanceof String text) || text.isEmpty() || !names.add(text)) {
                throw mistake(
                        "gives \"" + each + "\" from " + method + ", where each name must be a String of its own");
            }
        }
        return List.copyOf(names);
    }

    private UsageException notIncremental() {
        return mistake("has no methods position, changed and deleted, which --changes needs");
    }

    private UsageException mistake(String what) {
        return new UsageException("The harvester " + instance.label() + " " + what + ". Correct the class.");
    }
}
