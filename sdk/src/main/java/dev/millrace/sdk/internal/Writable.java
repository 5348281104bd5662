package dev.millrace.sdk.internal;

import dev.millrace.sdk.target.Forecast;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Foresees, for a {@link Forecast}, whether a target on disk could be written. */
public final class Writable {
    private Writable() {}

    /** Why files could not be made in a folder, which need not be there yet. */
    public static Optional<String> folderProblem(Path folder) {
        Path nearest = folder.toAbsolutePath();
        while (!Files.exists(nearest) && nearest.getParent() != null) {
            nearest = nearest.getParent();
        }
        if (!Files.isDirectory(nearest)) {
            return Optional.of(nearest + " is not a folder. Check the path.");
        }
        return fileProblem(nearest);
    }

    /** Why a file that is there could not be changed. */
    public static Optional<String> fileProblem(Path file) {
        return Files.exists(file) && !Files.isWritable(file)
                ? Optional.of("You may not write to " + file + ". Change its permissions, or name another target.")
                : Optional.empty();
    }
}
