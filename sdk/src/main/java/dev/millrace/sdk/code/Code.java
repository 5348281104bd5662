package dev.millrace.sdk.code;

import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.UsageException;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;

/**
 * A user's code, as something that can be loaded here or in a child process.
 *
 * @param role what it is, for messages: "parser"
 * @param label the file as the user named it
 * @param jar the path of a jar, or empty for a source file
 * @param classes those that a source file compiled to, by name
 * @param chosen the name of the class to use, or empty if there is only one
 */
public record Code(String role, String label, String jar, Map<String, byte[]> classes, String chosen)
        implements Serializable {
    /** Reads {@code Name.java} or {@code name.jar}, either with an optional {@code #class}. */
    public static Code of(String role, String spelling) {
        int hash = spelling.lastIndexOf('#');
        boolean named = hash >= 0 && !spelling.endsWith(".java") && !spelling.endsWith(".jar");
        Path path = Path.of(named ? spelling.substring(0, hash) : spelling);
        String chosen = named ? spelling.substring(hash + 1) : "";
        String name = path.toString().toLowerCase(Locale.ROOT);
        if (!name.endsWith(".java") && !name.endsWith(".jar")) {
            throw new UsageException(
                    "The option " + role + " must name a .java or a .jar file, not \"" + spelling + "\".");
        }
        if (!Files.isRegularFile(path)) {
            throw new UsageException("Cannot find the " + role + " " + path + ". Check the path.");
        }
        return name.endsWith(".jar")
                ? new Code(role, path.toString(), path.toAbsolutePath().toString(), Map.of(), chosen)
                : new Code(role, path.toString(), "", Compiler.compile(role, path), chosen);
    }

    static MillraceException unreadable(Object file, IOException failure) {
        return new MillraceException("Cannot read " + file + ": " + failure.getMessage() + ".", failure);
    }
}
