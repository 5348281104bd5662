package dev.millrace.engine.plan;

import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.TransientException;
import dev.millrace.sdk.error.UsageException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Gathers what stands in a run's way, so that the user learns of all of it at once. */
public final class Problems {
    private final Map<String, MillraceException> byMessage = new LinkedHashMap<>();

    public void add(MillraceException problem) {
        byMessage.putIfAbsent(String.valueOf(problem.getMessage()), problem);
    }

    /** Does some work, and notes its failure, unless trying again could help. */
    public <T> Optional<T> attempt(Supplier<T> work) {
        try {
            return Optional.of(work.get());
        } catch (TransientException passing) {
            throw passing;
        } catch (MillraceException problem) {
            add(problem);
            return Optional.empty();
        }
    }

    /** As {@link #attempt}, for work without a result. */
    public void check(Runnable work) {
        attempt(() -> {
            work.run();
            return work;
        });
    }

    public List<MillraceException> all() {
        return List.copyOf(byMessage.values());
    }

    /** Throws them as one, which is wrong usage only if all are. */
    public void throwIfAny() {
        List<MillraceException> all = all();
        if (all.size() == 1) {
            throw all.get(0);
        }
        if (!all.isEmpty()) {
            String message = byMessage.keySet().stream()
                    .map(each -> "\n- " + each.replace("\n", "\n  "))
                    .collect(joining("", all.size() + " problems stop the run:", ""));
            throw all.stream().allMatch(UsageException.class::isInstance)
                    ? new UsageException(message, all.get(0))
                    : new MillraceException(message, all.get(0));
        }
    }
}
