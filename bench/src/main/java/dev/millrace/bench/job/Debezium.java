package dev.millrace.bench.job;

import dev.millrace.bench.contest.BenchmarkException;
import dev.millrace.bench.contest.Command;
import dev.millrace.bench.contest.Entrant;
import dev.millrace.bench.contest.Steps;
import dev.millrace.bench.data.Dataset;
import dev.millrace.bench.data.Workload;
import dev.millrace.bench.destination.PostgresDatabase;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;

/** Debezium's embedded engine, which reads a workload's changes and drops them. It is fetched when first needed. */
record Debezium(Replica replica, Workload workload, Path folder) {
    private static final String PROJECT = "bench/debezium";

    Entrant entrant() {
        return new Entrant(
                "debezium",
                "Debezium, with no sink",
                read(workload.changes(), false),
                new Steps(this::prepare, this::verify),
                "2x, aim 4x");
    }

    /** A snapshot of one row gives it the position to go on from. */
    private void prepare() throws IOException, SQLException {
        Command.of("mvn", "-B", "-q", "-f", PROJECT, "compile", "dependency:build-classpath")
                .run();
        Command.of("rm", "-rf", folder.toString()).run();
        Files.writeString(Files.createDirectories(folder).resolve("properties"), properties());
        replica.fillSource();
        read(1, true).run();
        replica.source().apply(workload);
    }

    private void verify() throws IOException {
        long transactions = workload.transactions();
        BenchmarkException.expect(
                "changes",
                "{c=" + transactions * workload.inserts() + ", d=" + transactions * workload.deletes() + ", u="
                        + transactions * workload.updates() + "}",
                Files.readString(folder.resolve("counts")));
    }

    private Command read(long changes, boolean storesPosition) {
        String script = "exec timeout 900 java " + Replica.HEAP
                + " -cp \"$0/target/classes:$(< \"$0/target/classpath\")\" ReadWithDebezium \"$@\"";
        return Command.of(
                        "bash",
                        "-c",
                        script,
                        PROJECT,
                        folder.resolve("properties").toString(),
                        Long.toString(changes),
                        folder.resolve("counts").toString(),
                        Boolean.toString(storesPosition))
                .with("SOURCE_PASSWORD", replica.source().jdbcUrl().replaceFirst(".*password=", ""));
    }

    private String properties() {
        URI url = URI.create(replica.source().url());
        String database = url.getPath().substring(1);
        boolean postgres = replica.source() instanceof PostgresDatabase;
        String table = (postgres ? "public" : database) + "." + Dataset.TABLE;
        return (postgres ? """
        connector.class=io.debezium.connector.postgresql.PostgresConnector
        database.dbname=%4$s
        plugin.name=pgoutput
        publication.autocreate.mode=filtered
        """ : """
        connector.class=io.debezium.connector.mariadb.MariaDbConnector
        database.include.list=%4$s
        database.server.id=4242
        include.schema.changes=false
        schema.history.internal=io.debezium.storage.file.history.FileSchemaHistory
        schema.history.internal.file.filename=%6$s/history
        """)
                .concat("""
        name=bench
        topic.prefix=bench
        database.hostname=%1$s
        database.port=%2$s
        database.user=%3$s
        table.include.list=%5$s
        snapshot.select.statement.overrides=%5$s
        snapshot.select.statement.overrides.%5$s=select * from %5$s limit 1
        offset.storage.file.filename=%6$s/offsets
        offset.flush.interval.ms=1000
        tombstones.on.delete=false
        max.batch.size=4096
        max.queue.size=16384
        poll.interval.ms=10
        """)
                .formatted(url.getHost(), url.getPort(), url.getUserInfo(), database, table, folder);
    }
}
