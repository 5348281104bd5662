package dev.millrace.engine.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.engine.feed.outlet.Journal;
import dev.millrace.engine.run.Replication;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.state.Claim;
import dev.millrace.sdk.state.Note;
import dev.millrace.sdk.state.Notes;
import dev.millrace.sdk.state.StoredReject;
import dev.millrace.sdk.target.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** A feed's values and dead letters, as someone changes them by hand. A run that is under way sees it at its next turn. */
public record FeedState(Target target, String flow) {
    public Map<String, String> values() {
        Map<String, String> values = new TreeMap<>();
        notes().pages(
                        Journal.VALUES,
                        page -> page.forEach((name, value) -> values.put(name, new String(value, UTF_8))));
        return values;
    }

    public Optional<String> get(String name) {
        return Journal.orStart(name, notes().text(Journal.VALUES, Journal.spell(name)));
    }

    public void set(String name, String value) {
        writable().write(List.of(Journal.value(name, value)));
    }

    /** Sets a value only if it has none, and returns the one that it had. */
    public Optional<String> init(String name, String value) {
        return writable().init(Journal.value(name, value)).map(old -> new String(old, UTF_8));
    }

    public void unset(String name) {
        writable().write(List.of(Note.removal(Journal.VALUES, Journal.spell(name))));
    }

    /** Has the flow start again with all that its source has. It stops a run. */
    public void forgetPlace() {
        Journal.forgetPlace(target.state().notes(claim()));
    }

    /** Has the flow deliver some of its dead letters again, or else drop them, and returns how many. */
    public long revive(TableName place, Predicate<StoredReject> wanted, boolean discard) {
        List<Note> orders = new ArrayList<>();
        target.state().rejects(flow, place, stored -> {
            if (wanted.test(stored)) {
                orders.add(Note.of(
                        Journal.REVIVALS, requireNonNull(stored.reject().key()), discard ? Journal.DISCARD : ""));
            }
        });
        target.state().notes(flow, place).write(orders);
        return orders.size();
    }

    public boolean exists() {
        return target.state().find(flow, Journal.place(target)).isPresent();
    }

    private Notes notes() {
        return target.state().notes(flow, Journal.place(target));
    }

    private Notes writable() {
        return exists() ? notes() : target.state().notes(claim());
    }

    private Claim claim() {
        return target.state().claim(flow, Journal.place(target), Replication.newId(), false);
    }
}
