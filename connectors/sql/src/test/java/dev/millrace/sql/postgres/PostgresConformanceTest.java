package dev.millrace.sql.postgres;

import dev.millrace.engine.flow.Side;
import dev.millrace.testkit.Flows;
import dev.millrace.testkit.Sample;
import dev.millrace.testkit.SourceConformance;
import dev.millrace.testkit.TargetConformance;
import dev.millrace.testkit.scratch.ScratchDatabase;
import org.junit.jupiter.api.Nested;

class PostgresConformanceTest {
    private static Side newDatabase() {
        return Side.of(ScratchDatabase.postgres().endpoint());
    }

    @Nested
    class AsSource extends SourceConformance {
        @Override
        protected Side holding(Sample sample) {
            return Flows.fill(newDatabase(), sample);
        }
    }

    @Nested
    class AsTarget extends TargetConformance {
        @Override
        protected Side emptyTarget() {
            return newDatabase();
        }
    }
}
