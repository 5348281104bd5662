package dev.millrace.bench.contest;

/** A tool failed or left a wrong result, so its time means nothing. */
public final class BenchmarkException extends RuntimeException {
    public BenchmarkException(String message) {
        super(message);
    }

    public static void expect(String what, Object expected, Object actual) {
        if (!expected.equals(actual)) {
            throw new BenchmarkException("wrong " + what + ": expected " + expected + ", found " + actual);
        }
    }
}
