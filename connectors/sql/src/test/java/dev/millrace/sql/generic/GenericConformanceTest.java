package dev.millrace.sql.generic;

import dev.millrace.engine.flow.Side;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Kind;
import dev.millrace.testkit.Flows;
import dev.millrace.testkit.Sample;
import dev.millrace.testkit.SourceConformance;
import dev.millrace.testkit.TargetConformance;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Nested;

class GenericConformanceTest {
    private static final String REMOTE = "-?infinity|24:00:00";

    /** An embedded database, with the values that it has no room for. */
    private record Product(String url, Predicate<String> lacks, Set<Kind> finite) {
        Side newDatabase() {
            return Side.of(url.formatted(UUID.randomUUID()));
        }

        boolean holds(DataType type, String value) {
            boolean special = finite.contains(type.kind()) && value.matches("NaN|-?Infinity");
            return type.kind() == Kind.TEXT || !(special || lacks.test(type + " " + value));
        }
    }

    private static final Product H2 =
            new Product("jdbc:h2:mem:%s;DB_CLOSE_DELAY=-1", matching(".* (" + REMOTE + ")|decimal\\(.* NaN"), Set.of());
    private static final Product HSQLDB =
            new Product("jdbc:hsqldb:mem:%s", matching(".* (" + REMOTE + "|BC|1582-10-10.*)"), Set.of(Kind.DECIMAL));
    private static final Product DERBY = new Product(
            "jdbc:derby:memory:%s;create=true",
            matching("(date|time|timestamp) (" + REMOTE + "|.* BC|12000.*|23:59:59.999999)"),
            Set.of(Kind.DECIMAL, Kind.FLOAT, Kind.DOUBLE));

    private static Predicate<String> matching(String pattern) {
        return Pattern.compile(pattern).asMatchPredicate();
    }

    abstract static class AsSource extends SourceConformance {
        private final Product product;

        AsSource(Product product) {
            this.product = product;
        }

        @Override
        protected Side holding(Sample sample) {
            return Flows.fill(product.newDatabase(), sample);
        }

        @Override
        protected boolean holds(DataType type, String value) {
            return product.holds(type, value);
        }

        @Override
        protected boolean padsDecimals() {
            return true;
        }
    }

    abstract static class AsTarget extends TargetConformance {
        private final Product product;

        AsTarget(Product product) {
            this.product = product;
        }

        @Override
        protected Side emptyTarget() {
            return product.newDatabase();
        }

        @Override
        protected boolean holds(DataType type, String value) {
            return product.holds(type, value);
        }

        @Override
        protected boolean padsDecimals() {
            return true;
        }
    }

    @Nested
    class H2AsSource extends AsSource {
        H2AsSource() {
            super(H2);
        }
    }

    @Nested
    class H2AsTarget extends AsTarget {
        H2AsTarget() {
            super(H2);
        }
    }

    @Nested
    class HsqldbAsSource extends AsSource {
        HsqldbAsSource() {
            super(HSQLDB);
        }
    }

    @Nested
    class HsqldbAsTarget extends AsTarget {
        HsqldbAsTarget() {
            super(HSQLDB);
        }
    }

    @Nested
    class DerbyAsSource extends AsSource {
        DerbyAsSource() {
            super(DERBY);
        }
    }

    @Nested
    class DerbyAsTarget extends AsTarget {
        DerbyAsTarget() {
            super(DERBY);
        }
    }
}
