package dev.millrace.bench.data;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A kind of column, and how its values are drawn. No value is empty: sqlite3 cannot tell that from NULL. */
enum Field {
    ID(Type.INTEGER, 0),
    CUSTOMER(Type.INTEGER, 0),
    QUANTITY(Type.INTEGER, 2),
    PRICE(Type.MONEY, 0),
    BALANCE(Type.MONEY, 10),
    WEIGHT(Type.MEASUREMENT, 2),
    PAID(Type.BOOLEAN, 1),
    DUE(Type.DATE, 5),
    CREATED(Type.TIMESTAMP, 0),
    TOKEN(Type.UUID, 0),
    CITY(Type.TEXT, 1),
    NOTE(Type.TEXT, 10);

    private static final List<String> CITIES = List.of(
            "Lisbon",
            "Oslo",
            "Nairobi",
            "Buenos Aires",
            "Toronto",
            "Melbourne",
            "Mumbai",
            "Cairo",
            "Leeds",
            "Lyon",
            "Chicago",
            "Seoul",
            "Washington, D.C.",
            "Zürich",
            "São Paulo",
            "東京");
    private static final List<String> WORDS = List.of(
            "order",
            "parcel",
            "left",
            "at",
            "the",
            "front",
            "desk",
            "customer",
            "asked",
            "for",
            "a",
            "refund",
            "delivery",
            "was",
            "late",
            "invoice",
            "sent",
            "again",
            "call",
            "before",
            "noon",
            "gift",
            "wrap",
            "thanks");
    private static final List<String> AWKWARD_WORDS = List.of(
            "however,",
            "also,",
            "then,",
            "\"urgent\"",
            "12\"",
            "first\nsecond",
            "café",
            "Größe",
            "доставка",
            "📦",
            "C:\\in");
    private static final DateTimeFormatter SECONDS = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss");

    private final Type type;
    private final int nullPercent;

    Field(Type type, int nullPercent) {
        this.type = type;
        this.nullPercent = nullPercent;
    }

    Type type() {
        return type;
    }

    @Nullable
    String draw(long row, SplittableRandom random) {
        if (random.nextInt(100) < nullPercent) {
            return null;
        }
        return switch (this) {
            case ID -> Long.toString(row);
            case CUSTOMER -> Integer.toString(random.nextInt(1, 1_000_000));
            case QUANTITY -> Integer.toString(random.nextInt(500));
            case PRICE -> BigDecimal.valueOf(random.nextInt(100_000), 2).toPlainString();
            case BALANCE ->
                BigDecimal.valueOf(random.nextInt(-5_000_000, 50_000_000), 2).toPlainString();
            case WEIGHT -> BigDecimal.valueOf(random.nextInt(1_000_000_000), 6).toPlainString();
            case PAID -> Boolean.toString(random.nextBoolean());
            case DUE -> LocalDate.ofEpochDay(random.nextInt(15_000, 21_000)).toString();
            case CREATED ->
                SECONDS.format(
                        LocalDateTime.ofEpochSecond(random.nextInt(1_300_000_000, 1_800_000_000), 0, ZoneOffset.UTC));
            case TOKEN -> new UUID(random.nextLong(), random.nextLong()).toString();
            case CITY -> pick(CITIES, random);
            case NOTE -> sentence(random);
        };
    }

    private static String sentence(SplittableRandom random) {
        StringJoiner sentence = new StringJoiner(" ");
        for (int words = random.nextInt(3, 20); words > 0; words--) {
            sentence.add(pick(random.nextInt(100) < 4 ? AWKWARD_WORDS : WORDS, random));
        }
        return sentence.toString();
    }

    private static String pick(List<String> choices, SplittableRandom random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
