package dev.millrace.agent;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.Spans;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** When a task runs. */
public sealed interface Schedule {
    Schedule USUAL = new Every(Duration.ofSeconds(5));

    /** When the first run of an agent that starts now is due. */
    Instant first(Instant now);

    /** When the run is due that follows one which began and ended at these times. Those that it has outlasted are left out. */
    Instant next(Instant began, Instant ended);

    /** At once, and then at an interval. */
    record Every(Duration interval) implements Schedule {
        public Every {
            if (interval.toMillis() < 1) {
                throw new UsageException("An interval must be at least 1ms.");
            }
        }

        @Override
        public String toString() {
            return "every " + Spans.format(interval);
        }

        @Override
        public Instant first(Instant now) {
            return now;
        }

        @Override
        public Instant next(Instant began, Instant ended) {
            return began.plus(interval.multipliedBy(
                    Math.max(0, Duration.between(began, ended).dividedBy(interval)) + 1));
        }
    }

    /**
     * At times on a zone's wall clock. A time that a change of the clocks skips is due that much later, and one that it
     * repeats is due once, unless the task runs every hour.
     */
    record Cron(String expression, ExecutionTime times, boolean everyHour, ZoneId zone) implements Schedule {
        private static final Map<String, String> NICKNAMES = Map.of(
                "@hourly",
                "0 * * * *",
                "@daily",
                "0 0 * * *",
                "@weekly",
                "0 0 * * 0",
                "@monthly",
                "0 0 1 * *",
                "@yearly",
                "0 0 1 1 *");

        /** Takes crontab's five fields, or six with the seconds first. */
        public static Cron parse(String expression, ZoneId zone) {
            String[] fields =
                    NICKNAMES.getOrDefault(expression, expression).strip().split("\\s+");
            boolean seconds = fields.length == 6;
            try {
                ExecutionTime times = ExecutionTime.forCron(new CronParser(CronDefinitionBuilder.instanceDefinitionFor(
                                seconds ? CronType.SPRING53 : CronType.UNIX))
                        .parse(String.join(" ", fields))
                        .validate());
                if (times.nextExecution(ZonedDateTime.now(ZoneOffset.UTC)).isEmpty()) {
                    throw new IllegalArgumentException("it is never due");
                }
                return new Cron(expression, times, fields[seconds ? 2 : 1].equals("*"), zone);
            } catch (IllegalArgumentException malformed) {
                throw new UsageException(
                        "\"" + expression + "\" is no cron schedule (" + malformed.getMessage()
                                + "). Write minute, hour, day, month and weekday, as in \"0 2 * * *\".",
                        malformed);
            }
        }

        @Override
        public String toString() {
            return expression + " (" + (zone.equals(ZoneOffset.UTC) ? "UTC" : zone) + ")";
        }

        @Override
        public Instant first(Instant now) {
            return next(now, now);
        }

        /** The library is asked at a fixed offset, since it passes over a day on which a time is skipped. */
        @Override
        public Instant next(Instant began, Instant ended) {
            Instant after = Collections.max(List.of(began, ended));
            ZonedDateTime due = after.atZone(zone.getRules().getOffset(after)).withNano(0);
            while (true) {
                ZonedDateTime from = due;
                due = times.nextExecution(from).orElseThrow();
                ZoneOffsetTransition change = zone.getRules().nextTransition(from.toInstant());
                if (everyHour && change != null && !due.toInstant().isBefore(change.getInstant())) {
                    due = change.getInstant().atZone(change.getOffsetAfter());
                    if (times.isMatch(due)) {
                        return due.toInstant();
                    }
                    continue;
                }
                Instant moment = everyHour
                        ? due.toInstant()
                        : due.toLocalDateTime().atZone(zone).toInstant();
                if (moment.isAfter(after)) {
                    return moment;
                }
            }
        }
    }
}
