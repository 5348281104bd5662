package dev.millrace.sdk.connector;

import dev.millrace.sdk.error.UsageException;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A setting that a connector takes. Validation, help, the reference page and the console's forms all come from this declaration. */
public record Option(
        String name,
        Type type,
        String label,
        String help,
        boolean required,
        boolean secret,
        @Nullable String defaultValue)
        implements Serializable {
    /** What an option's value must look like. */
    public enum Type {
        TEXT,
        /** A whole number that is not negative. */
        INTEGER,
        BOOLEAN,
        /** A length of time, such as 500ms or 5m. */
        DURATION,
        /** Paths with commas between them. In a configuration file they are relative to it. */
        PATHS
    }

    /** An option that may be left out and is no secret. */
    public static Option of(String name, Type type, String label, String help, @Nullable String defaultValue) {
        return new Option(name, type, label, help, false, false, defaultValue);
    }

    /**
     * The error for a value that makes no sense.
     *
     * @param expected what it must be instead: "a point or a comma"
     */
    public UsageException invalid(String value, String expected) {
        return new UsageException(
                "The option " + name + " must be " + expected + (secret ? "." : ", not \"" + value + "\"."));
    }
}
