package dev.millrace.engine.feed.outlet;

import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.feed.Outlet;
import dev.millrace.sdk.internal.code.CodeLoader;
import dev.millrace.sdk.message.Handler;
import dev.millrace.sdk.message.Message;
import dev.millrace.sdk.message.Receipt;
import dev.millrace.sdk.message.SubscribeException;
import dev.millrace.sdk.message.Subscriber;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Calls a user's handler, and says where in it anything was thrown.
 *
 * @param retries how often a record is tried again
 * @param delay before the first retry. It doubles with each.
 * @param hide takes secrets out of a reason, which is stored and sent
 */
public record Attempts(Handler handler, int retries, Duration delay, UnaryOperator<String> hide, FeedRun run) {
    private static final Duration LONGEST_DELAY = Duration.ofMinutes(5);

    /** A call to the handler. */
    public interface Call {
        void run() throws Exception;
    }

    /** Makes a call whose failure is the task's. */
    public void once(String method, Call call) {
        Throwable thrown = failureOf(call);
        if (thrown != null) {
            throw new MillraceException(
                    handler.getClass().getName() + "." + method + " threw " + describe(thrown) + ".", thrown);
        }
    }

    Optional<Outlet.Verdict> deliver(Subscriber subscriber, Message message, Consumer<Receipt> meanwhile) {
        UnaryOperator<Receipt> customised = usual -> {
            try {
                return requireNonNull(subscriber.receipt(message, usual), "no receipt");
            } catch (RuntimeException thrown) {
                run.notice("The usual receipt was sent, since the handler's own threw " + describe(thrown) + ".");
                return usual;
            }
        };
        Call call = () -> {
            if (!subscriber.processMessage(message)) {
                throw new SubscribeException("the subscriber returned false");
            }
        };
        return persist(call, message.toString(), pending -> meanwhile.accept(customised.apply(pending)))
                .map(verdict -> new Outlet.Verdict(verdict.failure(), customised.apply(verdict.receipt())));
    }

    /** Empty if the run began to stop between two tries. */
    Optional<Outlet.Verdict> persist(Call call, String what, Consumer<Receipt> meanwhile) {
        Duration pause = delay;
        for (int tries = 0; ; tries++) {
            Throwable thrown = failureOf(call);
            if (thrown == null) {
                return Optional.of(new Outlet.Verdict(null, Receipt.SUCCESS));
            }
            String reason = hide.apply(
                    thrown instanceof SubscribeException ? String.valueOf(thrown.getMessage()) : describe(thrown));
            if (tries == retries) {
                return Optional.of(new Outlet.Verdict(reason, Receipt.error(reason)));
            }
            if (tries == 0) {
                run.tell("Trying " + what + " again: " + reason + ".");
                meanwhile.accept(Receipt.pending(reason));
            }
            if (!run.rest(pause)) {
                return Optional.empty();
            }
            pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_DELAY));
        }
    }

    /** Millrace's own failures, such as a missing setting or a lost target, only pass through the handler. */
    private static @Nullable Throwable failureOf(Call call) {
        try {
            call.run();
            return null;
        } catch (MillraceException own) {
            throw own;
        } catch (Exception | LinkageError | StackOverflowError | AssertionError thrown) {
            return thrown;
        }
    }

    private String describe(Throwable thrown) {
        return CodeLoader.describe(
                thrown, name -> name.startsWith(handler.getClass().getName()));
    }
}
