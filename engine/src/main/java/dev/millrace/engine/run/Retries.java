package dev.millrace.engine.run;

import dev.failsafe.Call;
import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import dev.millrace.engine.move.Control;
import dev.millrace.sdk.error.TransientException;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Tries work again after failures that may pass, a little later each time. */
public final class Retries {
    public static final int FEW = 8;
    public static final int ENDLESS = -1;

    private static final Duration FIRST_DELAY = Duration.ofMillis(200);
    private static final Duration LONGEST_DELAY = Duration.ofSeconds(10);

    private Retries() {}

    /**
     * Works until it succeeds, fails for good or is cancelled.
     *
     * @param connected whether both ends have ever answered. One that never did is more likely mistyped than down.
     */
    public static void run(
            int most, BooleanSupplier connected, Control control, Consumer<String> notices, Runnable work) {
        RetryPolicy<Void> policy = RetryPolicy.<Void>builder()
                .handleIf(failure -> failure instanceof TransientException && connected.getAsBoolean())
                .withMaxRetries(most)
                .withBackoff(FIRST_DELAY, LONGEST_DELAY)
                .withJitter(0.2)
                .onRetryScheduled(retry -> notices.accept(
                        "Trying again (" + retry.getAttemptCount() + (most == ENDLESS ? "" : " of " + most) + "): "
                                + retry.getLastException().getMessage()))
                .build();
        Call<Void> call = Failsafe.with(policy).newCall(context -> {
            work.run();
        });
        try (Control.Registration stop = control.onCancel(() -> call.cancel(false))) {
            call.execute();
            control.throwIfCancelled();
        }
    }
}
