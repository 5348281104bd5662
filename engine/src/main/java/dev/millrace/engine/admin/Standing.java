package dev.millrace.engine.admin;

import dev.millrace.engine.flow.Side;
import dev.millrace.engine.open.Opener;
import dev.millrace.engine.stream.Bookmark;
import dev.millrace.sdk.change.Backlog;
import dev.millrace.sdk.change.LostPositionException;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.UsageException;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Where a flow stands among its source's changes.
 *
 * @param backlog null unless the source was asked, and answered
 * @param problem why it gave no answer
 */
public record Standing(
        Bookmark bookmark,
        @Nullable Backlog backlog,
        @Nullable MillraceException problem) {
    /** Going by the target alone. */
    public static Standing of(Bookmark bookmark) {
        return new Standing(bookmark, null, null);
    }

    /** Asks a source that the user has named. The one in the bookmark must never be opened: whoever can write to the target could have it sent a password. */
    public static Standing ask(Bookmark bookmark, Opener opener, Side source) {
        try {
            return new Standing(
                    bookmark,
                    opener.requireCapture(source, bookmark.mechanism(), bookmark.id())
                            .backlog(bookmark.position()),
                    null);
        } catch (UsageException mistake) {
            throw mistake;
        } catch (MillraceException failure) {
            return new Standing(bookmark, null, failure);
        }
    }

    /** Whether the flow cannot go on without loading its tables again. */
    public boolean isLost() {
        return problem instanceof LostPositionException;
    }

    /** Throws unless the source has said that it can go on from here. */
    public void requireUsable() {
        if (problem instanceof LostPositionException lost) {
            throw new UsageException("The position stays as it was. " + lost.why() + ".", lost);
        }
        if (problem != null) {
            throw problem;
        }
    }

    /** The most that the oldest change which the target lacks can have waited. */
    public Duration lag(Instant now) {
        boolean current =
                (backlog != null && !backlog.behind()) || bookmark.time().isAfter(now);
        return current ? Duration.ZERO : Duration.between(bookmark.time(), now);
    }
}
