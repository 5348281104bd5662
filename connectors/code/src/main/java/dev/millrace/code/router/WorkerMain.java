package dev.millrace.code.router;

import dev.millrace.code.harvester.Harvester;
import dev.millrace.code.harvester.Query;
import dev.millrace.code.harvester.Setup;
import dev.millrace.code.local.LocalHarvester;
import dev.millrace.code.protocol.Frames;
import dev.millrace.code.protocol.Packet;
import dev.millrace.code.protocol.Protocol;
import dev.millrace.code.protocol.RowFrames;
import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.Suggestions;
import dev.millrace.sdk.internal.code.ChildJvm;
import dev.millrace.sdk.internal.code.CodeName;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.Table;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The process in which one client's harvester runs. It answers that client's requests, which the router hands on. */
public final class WorkerMain {
    private final List<String> notices = new CopyOnWriteArrayList<>();
    private final Map<String, Table> described = new HashMap<>();
    private volatile @Nullable LocalHarvester harvester;
    private volatile boolean stopping;

    private WorkerMain() {}

    public static void main(String[] arguments) {
        Frames frames = new Frames(new FileInputStream(FileDescriptor.in), new FileOutputStream(FileDescriptor.out));
        ChildJvm.settleIn();
        WorkerMain worker = new WorkerMain();
        Runtime.getRuntime().addShutdownHook(new Thread(worker::stop));
        try {
            while (true) {
                ByteSink reply = worker.answer(frames.read(Protocol.LARGEST_REQUEST));
                if (worker.stopping) {
                    // The router reports the exit itself, once and with its status.
                    return;
                }
                frames.write(reply);
            }
        } catch (IOException routerGone) {
            System.exit(0);
        }
    }

    private void stop() {
        stopping = true;
        LocalHarvester open = harvester;
        if (open != null) {
            open.cancel();
            open.close();
        }
    }

    private ByteSink answer(ByteSink frame) {
        try {
            Packet request = Packet.read(frame);
            LocalHarvester open = harvester;
            return open == null ? open(request).write() : answer(request, open);
        } catch (MillraceException failure) {
            return Packet.failure(failure).write();
        } catch (CancellationException left) {
            return Packet.failure(new MillraceException(
                            "The harvester has been stopped after a time-out. See the router's log."))
                    .write();
        }
    }

    private Packet open(Packet request) {
        Setup setup = new Setup(
                request.text("connection"),
                request.text("user"),
                request.text("password"),
                Duration.ofMillis(request.number("timeout_ms", 0)));
        LocalHarvester opened = LocalHarvester.open(CodeName.parse(request.text("code")), setup, notice -> {
            notices.add(notice);
            System.err.println(notice);
        });
        harvester = opened;
        return Packet.of("protocol", Protocol.VERSION, "incremental", opened.isIncremental());
    }

    private ByteSink answer(Packet request, LocalHarvester open) {
        String op = request.text("op");
        if (op.matches("query|changed|deleted")) {
            open.start(query(Query.Of.valueOf(op.toUpperCase(Locale.ROOT)), request, open));
        }
        return switch (op) {
            case "query", "changed", "deleted", "next" -> RowFrames.write(open.next(), open.hasMore());
            case "database" -> Packet.of(op, open.database()).write();
            case "version" -> Packet.of(op, open.version()).write();
            case "tables" -> Packet.of(op, open.tables()).write();
            case "position" -> Packet.of(op, open.position()).write();
            case "columns" ->
                Packet.of(op, columns(describe(request.text("table"), open))).write();
            case "close" -> {
                open.close();
                yield Packet.of("closed", true, "notices", notices).write();
            }
            default -> throw new UsageException("The router has no op \"" + op + "\" for a harvester that is open.");
        };
    }

    /** A class is asked only about tables that it has named. */
    private Table describe(String table, Harvester open) {
        List<String> tables = described.containsKey(table) ? List.of(table) : open.tables();
        if (!tables.contains(table)) {
            throw new UsageException(
                    "The harvester has no table " + table + ". " + Suggestions.forUnknown(table, tables));
        }
        Table found = open.describe(table);
        described.put(table, found);
        return found;
    }

    private Query query(Query.Of rows, Packet request, Harvester open) {
        String name = request.text("table");
        Table table = Objects.requireNonNullElseGet(described.get(name), () -> describe(name, open));
        List<String> wanted = request.texts("columns");
        List<Column> columns = wanted.isEmpty()
                ? table.columns()
                : wanted.stream()
                        .map(column -> table.column(column)
                                .orElseThrow(() -> new UsageException(name + " has no column " + column + ". "
                                        + Suggestions.forUnknown(column, table.columnNames()))))
                        .toList();
        return new Query(rows, name, columns, request.table("parameters"), request.text("since", ""));
    }

    private static List<?> columns(Table table) {
        return table.columns().stream()
                .map(column -> Packet.of(
                                "name",
                                column.name(),
                                "type",
                                column.type().toString(),
                                "nullable",
                                column.nullable(),
                                "key",
                                table.key().contains(column.name()))
                        .members())
                .toList();
    }
}
