package dev.millrace.sdk.state;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The state that a publication commits for one table.
 *
 * @param rejects those found while publishing, on top of the ones that writers kept
 * @param rejectsAreLatest whether the load's rejects are newer than any rows that the table has with their keys
 * @param fingerprints name the content that was loaded, and the rows that its rejects would have replaced
 * @param replacesContent whether the table now holds this load's rows alone, so that earlier fingerprints are void
 * @param settlement null unless the load is a replay
 * @param overtaken null unless the load has only the rows that changed. Then the earlier rejects stay, but for those
 *     with these keys.
 */
public record Checkpoint(
        Claim claim,
        Published published,
        List<Reject> rejects,
        boolean rejectsAreLatest,
        Set<String> fingerprints,
        boolean replacesContent,
        @Nullable Settlement settlement,
        @Nullable Set<String> overtaken,
        List<Note> notes) {

    /** One that changes only the flow's own record, and so leaves rejects and the table's last writer as they are. */
    public static Checkpoint ofState(Claim claim, Published published) {
        return new Checkpoint(claim, published, List.of(), false, Set.of(), false, null, Set.of());
    }

    /** A checkpoint that changes no notes. */
    public Checkpoint(
            Claim claim,
            Published published,
            List<Reject> rejects,
            boolean rejectsAreLatest,
            Set<String> fingerprints,
            boolean replacesContent,
            @Nullable Settlement settlement,
            @Nullable Set<String> overtaken) {
        this(
                claim,
                published,
                rejects,
                rejectsAreLatest,
                fingerprints,
                replacesContent,
                settlement,
                overtaken,
                List.of());
    }

    public Checkpoint under(Claim other) {
        return with(other, notes);
    }

    /** The same with these changes to the flow's notes, which must have been opened under a claim. */
    public Checkpoint with(List<Note> changes) {
        return with(claim, changes);
    }

    private Checkpoint with(Claim holder, List<Note> changes) {
        return new Checkpoint(
                holder,
                published,
                rejects,
                rejectsAreLatest,
                fingerprints,
                replacesContent,
                settlement,
                overtaken,
                changes);
    }
}
