package dev.millrace.bench.contest;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;

/** Entrants whose times are compared with that of the first, which is Millrace. */
public record Contest(String title, List<Entrant> entrants) {
    public Entrant baseline() {
        return entrants.get(0);
    }

    /** Entrants take turns, and a different one opens each round, so that drift in the machine favours none. */
    public Report run(int rounds, Predicate<Entrant> chosen) throws IOException {
        List<Result> results = entrants.stream()
                .filter(chosen)
                .map(entrant -> new Result(entrant, new ArrayList<>()))
                .toList();
        for (int round = 0; round < rounds; round++) {
            for (int turn = 0; turn < results.size(); turn++) {
                Result result = results.get((round + turn) % results.size());
                result.runs().add(measure(result.entrant(), round == 0));
            }
        }
        return new Report(this, results);
    }

    private Measurement measure(Entrant entrant, boolean audited) throws IOException {
        Destination destination = entrant.destination();
        try {
            if (audited) {
                destination.audit(entrant.command());
            }
            destination.reset();
            Measurement measurement = Measurement.of(entrant.command());
            destination.verify();
            System.err.printf(Locale.ROOT, "%s: %s took %.2f s%n", title, entrant.label(), measurement.seconds());
            return measurement;
        } catch (BenchmarkException | SQLException failure) {
            throw new BenchmarkException(title + ": " + entrant.label() + ": " + failure.getMessage());
        }
    }
}
