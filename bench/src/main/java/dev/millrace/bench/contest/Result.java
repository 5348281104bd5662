package dev.millrace.bench.contest;

import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;

/** All the runs of one entrant. */
record Result(Entrant entrant, List<Measurement> runs) {
    double medianSeconds() {
        double[] sorted =
                runs.stream().mapToDouble(Measurement::seconds).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    DoubleSummaryStatistics seconds() {
        return runs.stream().mapToDouble(Measurement::seconds).summaryStatistics();
    }

    /** In brackets, that of the run with the middle time, if it has one. */
    String note() {
        String note = runs.stream()
                .sorted(Comparator.comparingDouble(Measurement::seconds))
                .toList()
                .get(runs.size() / 2)
                .note();
        return note.isEmpty() ? "" : " (" + note + ")";
    }

    double peakMebibytes() {
        return runs.stream().mapToDouble(Measurement::mebibytes).max().orElseThrow();
    }
}
