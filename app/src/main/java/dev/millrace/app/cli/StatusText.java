package dev.millrace.app.cli;

import dev.millrace.app.show.Json;
import dev.millrace.app.terminal.Figures;
import dev.millrace.app.terminal.Terminal;
import dev.millrace.app.terminal.TextTable;
import dev.millrace.engine.admin.Standing;
import dev.millrace.engine.admin.Status;
import dev.millrace.engine.feed.outlet.Journal;
import dev.millrace.engine.stream.Bookmark;
import dev.millrace.sdk.change.Backlog;
import dev.millrace.sdk.state.Counts;
import dev.millrace.sdk.state.Published;
import dev.millrace.sdk.state.TableState;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A flow's status, for people and for programs. */
final class StatusText {
    private StatusText() {}

    static void print(Status status, Instant now, PrintWriter out) {
        out.println("Flow " + Terminal.printable(status.flow().name()));
        status.standing().ifPresent(standing -> {
            Bookmark bookmark = standing.bookmark();
            Backlog backlog = standing.backlog();
            out.println(Terminal.printable("  changes    " + bookmark.mechanism() + " of " + bookmark.source()));
            out.println(
                    Terminal.printable("  position   " + bookmark.position() + (standing.isLost() ? " (lost)" : "")));
            out.println("  lag        "
                    + (backlog != null && !backlog.behind() ? "none" : "at most " + Figures.span(standing.lag(now))));
            out.println(Terminal.printable("  held back  " + (backlog == null ? "unknown" : backlog.held())));
        });
        if (status.unsent()) {
            out.println("  unsent     some committed messages still wait for the broker");
        }
        status.receipts().ifPresent(receipts -> {
            out.println("  receipts   " + Figures.count(receipts.acknowledged()) + " acknowledged, "
                    + Figures.count(receipts.failed()) + " failed, " + Figures.count(receipts.outstanding())
                    + " outstanding"
                    + (receipts.pending() == 0 ? "" : " (" + Figures.count(receipts.pending()) + " pending)"));
            receipts.examples().forEach(line -> out.println("             " + Terminal.printable(line)));
        });
        TextTable text = new TextTable(List.of(
                "table",
                "state",
                "mode",
                "last published",
                "lag",
                "read",
                "written",
                "deleted",
                "rejects",
                "position"));
        for (TableState table : status.flow().tables()) {
            Published last = table.published();
            List<Object> row = new ArrayList<>(
                    List.of(Journal.isPlace(table.table()) ? "(all records so far)" : table.table(), state(table)));
            if (last != null && isFed(status, table)) {
                row.addAll(List.of(last.mode(), "", "", "", "", "", table.rejects()));
            } else if (last != null) {
                row.addAll(List.of(
                        last.mode(),
                        last.time().truncatedTo(ChronoUnit.SECONDS),
                        status.lag(table, now).map(Figures::span).orElse(""),
                        last.counts().read(),
                        last.counts().written(),
                        last.counts().deleted(),
                        table.rejects(),
                        status.positions().describe(table)));
            }
            text.add(row);
        }
        text.print(out);
        out.println();
    }

    static Object json(Status status, Instant now) {
        return Json.object(
                "name",
                status.flow().name(),
                "changes",
                status.standing().map(standing -> json(standing, now)).orElse(null),
                "unsent",
                status.unsent(),
                "receipts",
                status.receipts()
                        .map(receipts -> Json.object(
                                "acknowledged",
                                receipts.acknowledged(),
                                "failed",
                                receipts.failed(),
                                "outstanding",
                                receipts.outstanding(),
                                "pending",
                                receipts.pending()))
                        .orElse(null),
                "tables",
                status.flow().tables().stream()
                        .map(table -> json(status, table, now))
                        .toList());
    }

    private static Object json(Standing standing, Instant now) {
        Bookmark bookmark = standing.bookmark();
        Backlog backlog = standing.backlog();
        return Json.object(
                "mechanism",
                bookmark.mechanism(),
                "source",
                bookmark.source(),
                "position",
                bookmark.position(),
                "time",
                bookmark.time(),
                "lagSeconds",
                seconds(standing.lag(now)),
                "behind",
                backlog == null ? null : backlog.behind(),
                "held",
                backlog == null ? null : backlog.held(),
                "lost",
                standing.isLost(),
                "error",
                standing.problem() == null ? null : standing.problem().getMessage());
    }

    private static Object json(Status status, TableState table, Instant now) {
        Map<String, @Nullable Object> fields =
                Json.object("name", table.table(), "state", state(table), "rejects", table.rejects());
        Published last = table.published();
        if (last != null && !isFed(status, table)) {
            Counts counts = last.counts();
            fields.putAll(Json.object(
                    "mode",
                    last.mode(),
                    "published",
                    last.time(),
                    "lagSeconds",
                    status.lag(table, now).map(StatusText::seconds).orElse(null),
                    "read",
                    counts.read(),
                    "written",
                    counts.written(),
                    "deleted",
                    counts.deleted(),
                    "position",
                    status.positions().describe(table)));
        }
        return fields;
    }

    /** A feed counts its records all together, and not by table. */
    private static boolean isFed(Status status, TableState table) {
        return !Journal.isPlace(table.table())
                && status.flow().tables().stream().map(TableState::table).anyMatch(Journal::isPlace);
    }

    private static String state(TableState table) {
        return table.loading() ? "unfinished load" : table.published() == null ? "never published" : "published";
    }

    private static BigDecimal seconds(Duration span) {
        return Json.seconds(span);
    }
}
