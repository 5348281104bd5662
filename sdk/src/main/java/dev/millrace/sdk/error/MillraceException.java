package dev.millrace.sdk.error;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A failure whose message is fit for a user: it says what failed, where, and what to do, and holds no secret. The
 * engine does not retry it.
 */
public class MillraceException extends RuntimeException {
    private static final int MOST_CAUSES = 10;

    public MillraceException(String message) {
        super(message);
    }

    public MillraceException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }

    /** A failure that means the same to the engine, in other words. Its causes are reworded too, since the change may hide a secret. */
    public MillraceException reworded(UnaryOperator<String> change) {
        String message = change.apply(getMessage());
        if (message.equals(getMessage())) {
            return this;
        }
        Throwable cause = copy(this, change);
        return this instanceof UsageException
                ? new UsageException(message, cause)
                : this instanceof TransientException passing
                        ? new TransientException(message, cause, passing.hasAnswered())
                        : new MillraceException(message, cause);
    }

    /** A failure's text and trace, and those of its causes, with the text changed. */
    public static Throwable copy(Throwable failure, UnaryOperator<String> change) {
        List<Throwable> chain = chain(failure);
        Throwable copy = null;
        for (int index = chain.size() - 1; index >= 0; index--) {
            copy = new Exception(change.apply(chain.get(index).toString()), copy);
            copy.setStackTrace(chain.get(index).getStackTrace());
        }
        return requireNonNull(copy);
    }

    /** For the user: its message if it is one of ours, and otherwise its class too. */
    public static String describe(Throwable failure) {
        return failure instanceof MillraceException known ? known.getMessage() : failure.toString();
    }

    /** A failure and its first few causes, the outermost first. */
    public static List<Throwable> chain(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(MOST_CAUSES)
                .toList();
    }
}
