package dev.millrace.acceptance.plot;

import dev.millrace.acceptance.rig.Stage;
import dev.millrace.testkit.scratch.ScratchDatabase;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A busy bank's tables, kept in step by a log, triggers or a cursor: directly, or through a queue. */
final class Replica implements Plot {
    private static final List<String> TABLES = List.of("checking", "savings", "notes", "journal");

    private final ScratchDatabase source;
    private final ScratchDatabase target;
    private final Bank bank;
    private final List<List<String>> commands;
    private final List<String> tables;
    private final String total;
    private final boolean showsWholeTransactions;
    private boolean mayShowEmptyTables;

    /** Takes no queue if there is to be none. */
    Replica(Stage stage, Random random, String mechanism, String from, @Nullable String through, String to)
            throws IOException {
        Stage.End source = mechanism.endsWith("triggers") ? stage.target(from) : stage.source(from);
        Stage.End target = stage.target(to);
        this.source = source.database();
        this.target = target.database();
        bank = new Bank(this.source, random);
        total = this.source.row(Bank.TOTAL);
        tables = mechanism.startsWith("--cursor") ? Bank.TABLES : TABLES;
        showsWholeTransactions = mechanism.endsWith("log") && through == null;
        mayShowEmptyTables = to.equals("h2");
        if (mechanism.endsWith("log") && this.source.isMysql()) {
            // It can leave a torn event in the binlog, at which a flow rightly stops.
            stage.spareServers();
        }
        String queue = through == null ? null : stage.queue(through);
        String[] flags = Stream.concat(Stream.of(mechanism), tables.stream().map(table -> "--table=" + table))
                .toArray(String[]::new);
        commands = queue == null
                ? List.of(Plots.follow(source.endpoint(), target.endpoint(), flags))
                : List.of(Plots.follow(source.endpoint(), queue, flags), Plots.follow(queue, target.endpoint()));
    }

    @Override
    public List<List<String>> commands() {
        return commands;
    }

    @Override
    public void stir() {
        bank.open();
    }

    @Override
    public void calm() {
        bank.close();
    }

    @Override
    public String glance() {
        String sums = target.row(Bank.TOTAL + ", (SELECT sum(balance * id) FROM checking)");
        // Through JDBC a new table is made just ahead of its first rows. Elsewhere it is missing until then.
        mayShowEmptyTables &= sums.startsWith("<null>|");
        if (showsWholeTransactions && !mayShowEmptyTables && !sums.startsWith(total + "|")) {
            throw new AssertionError(
                    "A reader saw part of a transaction: " + sums + ", where the total is always " + total);
        }
        return sums;
    }

    @Override
    public List<String> expected() {
        return contents(source);
    }

    @Override
    public List<String> actual() {
        return contents(target);
    }

    /** Loading a table again would hide what had been lost, so this leaves the money alone. A queue carries no definitions. */
    @Override
    public boolean alter() {
        if (commands.size() > 1) {
            return false;
        }
        bank.changeDefinition("notes");
        bank.widen("notes");
        return true;
    }

    /** All but the time, which each database spells in its own way. */
    private List<String> contents(ScratchDatabase database) {
        return tables.stream()
                .flatMap(table -> database.rows("SELECT * FROM " + table).stream()
                        .map(row -> table + " " + row.replaceFirst("\\|\\d{4}-[^|]*", "")))
                .toList();
    }
}
