package dev.millrace.file.disk;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the files that some process has open for writing, where the system shows that: on Linux, for those we may see. */
public final class Writers {
    private Writers() {}

    public static Set<Path> among(Set<Path> files) {
        Map<Path, Path> byRealPath = new HashMap<>();
        files.forEach(file -> byRealPath.put(Locations.resolve(file), file));
        Set<Path> written = new HashSet<>();
        for (File process : files.isEmpty() ? List.<File>of() : entries(new File("/proc"))) {
            for (File descriptor :
                    process.getName().matches("\\d+") ? entries(new File(process, "fd")) : List.<File>of()) {
                try {
                    Path file = byRealPath.get(Files.readSymbolicLink(descriptor.toPath()));
                    // The link's own permissions are the mode in which the file was opened.
                    if (file != null
                            && Files.getPosixFilePermissions(descriptor.toPath(), LinkOption.NOFOLLOW_LINKS)
                                    .contains(PosixFilePermission.OWNER_WRITE)) {
                        written.add(file);
                    }
                } catch (IOException closedMeanwhile) {
                    // Then it has no writer through this descriptor.
                }
            }
        }
        return written;
    }

    private static List<File> entries(File folder) {
        File[] entries = folder.listFiles();
        return entries == null ? List.of() : List.of(entries);
    }
}
