package dev.millrace.bench.contest;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** A contest's results, as rows of a Markdown table. */
public final class Report {
    public static final String HEADER = """
            | Job | Tool | Median (s) | Range (s) | Peak memory (MiB) | Time / Millrace's | Goal |
            |---|---|--:|--:|--:|--:|---|
            """;

    private final Contest contest;
    private final List<Result> results;

    Report(Contest contest, List<Result> results) {
        this.contest = contest;
        this.results = results;
    }

    public String rows() {
        return results.stream().map(this::row).collect(Collectors.joining());
    }

    private String row(Result result) {
        return String.format(
                Locale.ROOT,
                "| %s | %s | %.2f | %.2f to %.2f | %.0f | %s | %s |%n",
                result.equals(results.get(0)) ? contest.title() : "",
                result.entrant().label() + result.note(),
                result.medianSeconds(),
                result.seconds().getMin(),
                result.seconds().getMax(),
                result.peakMebibytes(),
                ratio(result),
                result.entrant().goal());
    }

    private String ratio(Result result) {
        Result first = results.get(0);
        boolean comparable = first.entrant().equals(contest.baseline()) && !result.equals(first);
        return comparable ? String.format(Locale.ROOT, "%.2fx", result.medianSeconds() / first.medianSeconds()) : "";
    }
}
