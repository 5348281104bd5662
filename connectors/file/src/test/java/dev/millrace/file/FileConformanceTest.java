package dev.millrace.file;

import dev.millrace.engine.flow.Side;
import dev.millrace.testkit.Flows;
import dev.millrace.testkit.Sample;
import dev.millrace.testkit.SourceConformance;
import dev.millrace.testkit.TargetConformance;
import java.nio.file.Path;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

class FileConformanceTest {
    @TempDir
    Path folder;

    private Side newFolder() {
        return Side.of(folder + "/odd #% name/new/");
    }

    @Nested
    class AsSource extends SourceConformance {
        @Override
        protected Side holding(Sample sample) {
            return Flows.fill(newFolder(), sample);
        }
    }

    @Nested
    class AsTarget extends TargetConformance {
        @Override
        protected Side emptyTarget() {
            return newFolder();
        }
    }
}
