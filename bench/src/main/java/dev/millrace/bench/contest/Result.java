package dev.millrace.bench.contest;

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

    double peakMebibytes() {
        return runs.stream().mapToDouble(Measurement::mebibytes).max().orElseThrow();
    }
}
