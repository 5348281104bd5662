package dev.millrace.sql.mysql;

import dev.millrace.engine.flow.Side;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.testkit.Flows;
import dev.millrace.testkit.Sample;
import dev.millrace.testkit.SourceConformance;
import dev.millrace.testkit.TargetConformance;
import dev.millrace.testkit.scratch.ScratchDatabase;
import org.junit.jupiter.api.Nested;

class MysqlConformanceTest {
    private static Side newDatabase() {
        return Side.of(ScratchDatabase.mariadb().endpoint());
    }

    private static boolean fits(DataType type, String value) {
        return type.kind() == Kind.TEXT || !value.matches("(?i)NaN|-?Infinity|.* BC|12000-.*");
    }

    @Nested
    class AsSource extends SourceConformance {
        @Override
        protected Side holding(Sample sample) {
            return Flows.fill(newDatabase(), sample);
        }

        @Override
        protected boolean holds(DataType type, String value) {
            return fits(type, value);
        }

        @Override
        protected boolean padsDecimals() {
            return true;
        }
    }

    @Nested
    class AsTarget extends TargetConformance {
        @Override
        protected Side emptyTarget() {
            return newDatabase();
        }

        @Override
        protected boolean holds(DataType type, String value) {
            return fits(type, value);
        }

        @Override
        protected boolean padsDecimals() {
            return true;
        }
    }
}
