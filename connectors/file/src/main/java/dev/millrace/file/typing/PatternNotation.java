package dev.millrace.file.typing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.schema.Kind;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Dates, times or timestamps that follow one pattern exactly, or that count from 1970. */
final class PatternNotation implements Notation {
    private static final int LONGEST = 128;
    private static final Map<String, Integer> EPOCH_PLACES =
            Map.of("epoch-seconds", 0, "epoch-millis", 3, "epoch-micros", 6);
    private static final Pattern EPOCH = Pattern.compile("-?\\d{1,18}(\\.\\d{1,6})?");

    private final String setting;
    private final Kind kind;
    private final Function<String, @Nullable Object> reader;

    private PatternNotation(String setting, Kind kind, Function<String, @Nullable Object> reader) {
        this.setting = setting;
        this.kind = kind;
        this.reader = reader;
    }

    /** Reads the value of the option of this name. */
    static Optional<PatternNotation> parse(String option, String format) {
        String setting = option + "=" + format;
        Integer places = EPOCH_PLACES.get(format);
        if (places != null) {
            return Optional.of(new PatternNotation(setting, Kind.TIMESTAMPTZ, text -> sinceEpoch(text, places)));
        }
        return TimePattern.compile(format).map(pattern -> new PatternNotation(setting, pattern.kind(), pattern::read));
    }

    private static @Nullable Instant sinceEpoch(String text, int places) {
        if (!EPOCH.matcher(text).matches()) {
            return null;
        }
        BigDecimal[] parts = new BigDecimal(text).movePointLeft(places).divideAndRemainder(BigDecimal.ONE);
        return Instant.ofEpochSecond(
                parts[0].longValueExact(), parts[1].movePointRight(9).longValueExact());
    }

    /** The kind of value that the pattern gives. */
    Kind kind() {
        return kind;
    }

    @Override
    public boolean appliesTo(Kind other) {
        return kind == Kind.TIME ? other == Kind.TIME : DateNotation.DAY_FIRST.appliesTo(other);
    }

    @Override
    public boolean contestsStandard() {
        return true;
    }

    @Override
    public boolean respell(byte[] text, int from, int to, ByteSink out) {
        try {
            Object value = to - from > LONGEST ? null : reader.apply(new String(text, from, to - from, UTF_8).strip());
            out.resize(0);
            out.put(
                    value instanceof LocalTime time
                            ? DateTimeFormatter.ISO_LOCAL_TIME.format(time)
                            : String.valueOf(value));
            return value != null;
        } catch (DateTimeException | ArithmeticException otherwiseWritten) {
            return false;
        }
    }

    @Override
    public String setting() {
        return setting;
    }
}
