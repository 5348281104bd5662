package dev.millrace.app.console;

import static java.util.Objects.requireNonNull;

import dev.millrace.app.show.Shell;
import dev.millrace.engine.feed.poll.PollOptions;
import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.flow.Mapping;
import dev.millrace.engine.flow.Pace;
import dev.millrace.engine.flow.Pick;
import dev.millrace.engine.flow.Rules;
import dev.millrace.engine.flow.Side;
import dev.millrace.engine.flow.Upkeep;
import dev.millrace.engine.open.Connectors;
import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.internal.Spans;
import dev.millrace.sdk.state.Deletes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The command that does what a flow does. Secrets are left to the environment. */
final class SyncLine {
    private final List<String> words = new ArrayList<>(List.of("millrace", "sync"));

    private SyncLine() {}

    /** Takes no interval unless it follows. */
    static String of(Flow flow, @Nullable Duration interval, Connectors connectors) {
        SyncLine line = new SyncLine();
        line.words.addAll(List.of(Shell.quote(flow.source()), Shell.quote(flow.target())));
        line.add("--name", flow.name());
        line.pick(flow.pick());
        line.map(flow.mapping());
        line.rule(flow.rules(), flow.upkeep());
        line.options("--from", flow.source(), connectors);
        line.options("--to", flow.target(), connectors);
        line.add("--state", flow.state());
        line.add(
                "--threads",
                flow.pace().threads() == Pace.full().threads()
                        ? null
                        : flow.pace().threads());
        line.add(
                "--max-rate",
                flow.pace().maxRate() == Pace.UNLIMITED ? null : flow.pace().maxRate());
        line.add(
                "--cluster",
                flow.pace().cluster() == null
                        ? null
                        : requireNonNull(flow.pace().cluster()).address());
        line.flag("--follow", interval != null);
        line.add("--interval", interval == null ? null : Spans.format(interval));
        return String.join(" ", line.words);
    }

    private void pick(Pick pick) {
        pick.tables().forEach(table -> add("--table", table));
        pick.excludedTables().forEach(table -> add("--exclude", table));
        add("--query", pick.query());
        add("--where", pick.where());
        list("--columns", pick.columns());
        list("--exclude-columns", pick.excludedColumns());
    }

    private void map(Mapping mapping) {
        add("--into", mapping.into());
        add("--schema", mapping.schema());
        mapping.renames().forEach((old, renamed) -> add("--rename", old + "=" + renamed));
        mapping.types().forEach((column, type) -> add("--type", column + "=" + type));
        flag("--lowercase", mapping.lowercase());
    }

    private void rule(Rules rules, Upkeep upkeep) {
        add("--mode", rules.mode());
        list("--key", rules.key());
        add("--cursor", upkeep.cursor());
        add("--changes", upkeep.mechanism());
        add("--deletes", upkeep.deletes() == Deletes.SOFT ? "soft" : null);
        add("--max-rejects", rules.maxRejects() == Rules.DEFAULT_MAX_REJECTS ? null : rules.maxRejects());
        add(
                "--schema-changes",
                rules.schemaChanges() == Rules.SchemaChanges.ADD
                        ? null
                        : rules.schemaChanges().name().toLowerCase(Locale.ROOT));
        flag("--allow-mass-delete", rules.allowMassDelete());
    }

    private void options(String flag, Side side, Connectors connectors) {
        List<Option> declared = new ArrayList<>(ConnectionForm.declaredBy(connectors.find(side.endpoint())));
        declared.addAll(PollOptions.ALL);
        side.options().forEach((name, value) -> {
            // An option of a file may start with the name of a column.
            String plain = side.endpoint().scheme().isEmpty() ? name.substring(name.lastIndexOf('.') + 1) : name;
            if (ConnectionForm.isSecret(plain, declared)) {
                words.addAll(List.of(
                        flag,
                        Shell.quote(name + "=") + "\"$" + (flag.equals("--to") ? "TARGET_" : "SOURCE_")
                                + name.toUpperCase(Locale.ROOT).replaceAll("\\W", "_") + "\""));
            } else {
                add(flag, name + "=" + ConnectionForm.shown(value));
            }
        });
    }

    private void list(String flag, List<String> values) {
        add(flag, values.isEmpty() ? null : String.join(",", values));
    }

    private void flag(String flag, boolean given) {
        if (given) {
            words.add(flag);
        }
    }

    /** A value that starts with a hyphen would be taken for a flag. */
    private void add(String flag, @Nullable Object value) {
        if (value != null) {
            words.add(flag + (value.toString().startsWith("-") ? "=" : " ") + Shell.quote(value.toString()));
        }
    }
}
