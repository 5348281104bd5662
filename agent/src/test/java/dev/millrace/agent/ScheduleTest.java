package dev.millrace.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScheduleTest {
    private static final ZoneId PARIS = ZoneId.of("Europe/Paris");

    @ParameterizedTest
    @CsvSource({
        "30 2 * * *, 2027-03-27T01:30:00Z, 2027-03-28T01:30:00Z 2027-03-29T00:30:00Z",
        "30 2 * * *, 2027-10-30T00:30:00Z, 2027-10-31T00:30:00Z 2027-11-01T01:30:00Z",
        "30 * * * *, 2027-10-30T23:30:00Z, 2027-10-31T00:30:00Z 2027-10-31T01:30:00Z 2027-10-31T02:30:00Z",
        "0 9 1 * *, 2027-03-02T00:00:00Z, 2027-04-01T07:00:00Z",
        "0 * 1 11 *, 2027-10-02T00:00:00Z, 2027-10-31T23:00:00Z",
        "0 0 13 * 5, 2027-01-07T00:00:00Z, 2027-01-07T23:00:00Z 2027-01-12T23:00:00Z",
        "*/20 * * * * *, 2027-01-01T00:00:00.5Z, 2027-01-01T00:00:20Z 2027-01-01T00:00:40Z"
    })
    void aCronScheduleKeepsToTheWallClockWhenThatChanges(String cron, Instant start, String expected) {
        Schedule schedule = Schedule.Cron.parse(cron, PARIS);
        Instant now = start;
        for (String due : expected.split(" ")) {
            now = schedule.next(now, now);
            assertThat(now).isEqualTo(due);
        }
    }

    @Test
    void anIntervalLeavesOutTheRunsThatALongOneHasOutlasted() {
        assertThat(new Schedule.Every(Duration.ofSeconds(5)).next(Instant.EPOCH, Instant.ofEpochSecond(12)))
                .isEqualTo(Instant.ofEpochSecond(15));
    }
}
