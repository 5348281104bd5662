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
        return new Checkpoint(
                other,
                published,
                rejects,
                rejectsAreLatest,
                fingerprints,
                replacesContent,
                settlement,
                overtaken,
                notes);
    }

    /** The same with these changes to the flow's notes, which must have been opened under a claim. */
    public Checkpoint with(List<Note> changes) {
        return new Checkpoint(
                claim,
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
