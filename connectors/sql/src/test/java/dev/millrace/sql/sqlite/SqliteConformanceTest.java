package dev.millrace.sql.sqlite;

import dev.millrace.engine.flow.Side;
import dev.millrace.testkit.Flows;
import dev.millrace.testkit.Sample;
import dev.millrace.testkit.SourceConformance;
import dev.millrace.testkit.TargetConformance;
import java.nio.file.Path;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

class SqliteConformanceTest {
    @TempDir
    Path folder;

    private Side newDatabase() {
        return Side.of("sqlite:" + folder.resolve("odd ?#% name.db"));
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
