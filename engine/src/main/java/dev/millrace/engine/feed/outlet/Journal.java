package dev.millrace.engine.feed.outlet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.flow.Mapping;
import dev.millrace.engine.flow.Pick;
import dev.millrace.engine.flow.Rules;
import dev.millrace.engine.plan.Procedure;
import dev.millrace.engine.plan.TablePlan;
import dev.millrace.engine.run.Replication;
import dev.millrace.engine.stream.apply.Books;
import dev.millrace.engine.stream.gather.Segment;
import dev.millrace.sdk.batch.RawRecord;
import dev.millrace.sdk.batch.Recipe;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.feed.Outlet;
import dev.millrace.sdk.message.Values;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.state.Checkpoint;
import dev.millrace.sdk.state.Claim;
import dev.millrace.sdk.state.Counts;
import dev.millrace.sdk.state.Mode;
import dev.millrace.sdk.state.Note;
import dev.millrace.sdk.state.Notes;
import dev.millrace.sdk.state.Published;
import dev.millrace.sdk.state.Reject;
import dev.millrace.sdk.state.StateStore;
import dev.millrace.sdk.state.StoredReject;
import dev.millrace.sdk.state.TableState;
import dev.millrace.sdk.target.Target;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A feed's entries in the target's state, for as long as one claim lasts. For one thread. */
public final class Journal implements Books, Values {
    /** The kind of notes that hold a task's {@link Values}. */
    public static final String VALUES = "value";

    /** The kind of notes that name the dead letters which are to be delivered again. */
    public static final String REVIVALS = "revive";

    /** What such a note says of one that is to be dropped instead. */
    public static final String DISCARD = "discard";

    /** The value that says which rows a poller's delivered keys are of. */
    public static final String TERMS = "%Terms";

    /** The value with the key that a poller is waiting to pass. */
    public static final String SETTLING = "%Settling";

    private static final String PLACE = TableName.RESERVED_PREFIX + "messages";
    private static final String PROCEDURE = new Procedure(
                    new Recipe(Map.of(), new byte[0], new byte[0], ""),
                    Pick.EVERYTHING,
                    Mapping.UNCHANGED,
                    List.of(),
                    Rules.SchemaChanges.ADD)
            .format();

    private final Flow flow;
    private final String source;
    private final StateStore store;
    private final Claim claim;
    private final Notes notes;
    private final Map<String, String> values = new HashMap<>();
    private final List<Reject> buried = new ArrayList<>();
    private final Set<String> revived = new HashSet<>();
    private long standing;
    private Counts totals;
    private Checkpoint next;

    public Journal(Flow flow, String source, StateStore store, Claim claim) {
        this.flow = flow;
        this.source = source;
        this.store = store;
        this.claim = claim;
        notes = store.notes(claim);
        Optional<TableState> state = own(claim.table());
        standing = state.map(TableState::rejects).orElse(0L);
        totals = state.map(TableState::published).map(Published::counts).orElse(Counts.NONE);
        next = checkpoint(Counts.NONE, List.of(), Set.of());
    }

    /** The name under which a feed is claimed, and its dead letters are kept. */
    public static TableName place(Target target) {
        return new TableName(target.traits().defaultSchema(), PLACE);
    }

    public static boolean isPlace(TableName table) {
        return table.name().equals(PLACE);
    }

    /** The note that holds one of a task's values. */
    public static Note value(String name, String value) {
        if (name.isEmpty() || name.getBytes(UTF_8).length > Note.MAX_NAME_BYTES) {
            throw new UsageException("A value's name must have from 1 to " + Note.MAX_NAME_BYTES + " bytes.");
        }
        return Note.of(VALUES, spell(name), value);
    }

    /** Has a feed start again from the beginning of what its source has. */
    public static void forgetPlace(Notes notes) {
        notes.clear(Outlet.SEEN);
        notes.clear(Outlet.POSITION);
        notes.write(Stream.of(LAST_KEY, TERMS, SETTLING)
                .map(name -> Note.removal(VALUES, name))
                .toList());
    }

    public Notes notes() {
        return notes;
    }

    @Override
    public Optional<String> get(String name) {
        return orStart(name, stored(name));
    }

    /** {@code %LastKey} is 0 until it is set. */
    public static Optional<String> orStart(String name, Optional<String> stored) {
        return stored.or(() -> Optional.of("0").filter(zero -> spell(name).equals(LAST_KEY)));
    }

    /** The name that a value is kept under. */
    public static String spell(String name) {
        return name.equalsIgnoreCase(LAST_KEY) ? LAST_KEY : name;
    }

    private Optional<String> stored(String name) {
        return Optional.ofNullable(values.get(spell(name))).or(() -> notes.text(VALUES, spell(name)));
    }

    @Override
    public void set(String name, String value) {
        try {
            values.put(value(name, value).name(), value);
        } catch (UsageException unfit) {
            // It is the handler's own mistake, and so may concern only one record.
            throw new IllegalArgumentException(unfit.getMessage());
        }
    }

    @Override
    public Optional<String> init(String name, String value) {
        Optional<String> old = stored(name);
        if (old.isEmpty()) {
            set(name, value);
        }
        return old;
    }

    /** The dead letters that someone has asked to have delivered again, oldest first. Those to discard go with the next commit. */
    public List<Reject> awaitingRevival() {
        Map<String, String> wanted = new HashMap<>();
        if (standing > 0) {
            notes.pages(REVIVALS, page -> page.forEach((key, order) -> wanted.put(key, new String(order, UTF_8))));
        }
        List<StoredReject> found = new ArrayList<>();
        if (!wanted.isEmpty()) {
            store.rejects(claim.flow(), claim.table(), stored -> {
                String order = wanted.get(stored.reject().key());
                if (DISCARD.equals(order)) {
                    revived(stored.reject());
                } else if (order != null) {
                    found.add(stored);
                }
            });
        }
        return found.stream()
                .sorted(Comparator.comparingLong(StoredReject::id))
                .map(StoredReject::reject)
                .toList();
    }

    /** Has the next commit drop a dead letter. */
    public void revived(Reject letter) {
        revived.add(requireNonNull(letter.key()));
    }

    /** A dead letter's line is its number, which it keeps if it fails again. */
    void bury(RawRecord record, String reason) {
        long number = record.line() > 0 ? record.line() : burials() + 1;
        RawRecord numbered = new RawRecord(
                record.origin(), number, record.offset(), record.bytes(), record.terminator(), record.recipe());
        buried.add(new Reject(numbered, Reject.DEAD_LETTER + Replication.newId(), reason, PROCEDURE));
    }

    /** How many dead letters there have ever been. */
    long burials() {
        return totals.rejected() + buried.size();
    }

    boolean hasDeadLetters() {
        return standing + buried.size() > 0;
    }

    List<Reject> buried() {
        return List.copyOf(buried);
    }

    boolean hasChanges() {
        return !(values.isEmpty() && buried.isEmpty() && revived.isEmpty());
    }

    /** Has the next {@link #checkpoint} carry all that is new here, and these notes. */
    void prepare(List<Note> changes, Counts counts) {
        List<Note> all = new ArrayList<>(changes);
        values.forEach((name, value) -> all.add(value(name, value)));
        revived.forEach(key -> all.add(Note.removal(REVIVALS, key)));
        next = checkpoint(counts, buried(), Set.copyOf(revived)).with(all);
    }

    void committed() {
        standing += buried.size() - revived.size();
        totals = next.published().counts();
        values.clear();
        revived.clear();
        forget();
    }

    /** Drops the dead letters since the last commit. */
    void forget() {
        buried.clear();
        next = checkpoint(Counts.NONE, List.of(), Set.of());
    }

    boolean isFull() {
        return standing + buried.size() > flow.rules().maxRejects();
    }

    /** Stops a flow whose every record fails from emptying its queue into dead letters. */
    public void requireRoom() {
        if (isFull()) {
            throw new MillraceException(
                    "The flow has " + standing + (standing == 1 ? " dead letter" : " dead letters")
                            + ", so it takes no more records. See why with millrace rejects list. Then replay or discard them, or raise --max-rejects.");
        }
    }

    Optional<TableState> own(TableName table) {
        return store.find(claim.flow(), table);
    }

    @Override
    public Claim claim() {
        return claim;
    }

    @Override
    public Claim claim(TableName table) {
        return store.claim(claim.flow(), table, claim.run(), false);
    }

    @Override
    public boolean hasRejects(TableName table) {
        return own(table).filter(state -> state.rejects() > 0).isPresent();
    }

    /** Never as a mirror, which a later sync of the table would take for leave to delete its rows. */
    @Override
    public Published published(TablePlan plan, Counts counts, String identity) {
        Mode mode = plan.key().isEmpty() || flow.rules().mode() == Mode.APPEND ? Mode.APPEND : Mode.MERGE;
        return new Published(
                claim.run(),
                plan.origin(),
                plan.definition(),
                mode,
                identity,
                plan.created(),
                "",
                Instant.now(),
                counts);
    }

    @Override
    public Checkpoint checkpoint(Segment.Mark mark) {
        return next;
    }

    private Checkpoint checkpoint(Counts counts, List<Reject> rejects, Set<String> overtaken) {
        Published published = new Published(
                claim.run(), source, "feed1", Mode.APPEND, "", false, "", Instant.now(), totals.plus(counts));
        return new Checkpoint(claim, published, rejects, false, Set.of(), false, null, overtaken);
    }
}
