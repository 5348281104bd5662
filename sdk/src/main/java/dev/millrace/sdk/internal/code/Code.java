package dev.millrace.sdk.internal.code;

import dev.millrace.sdk.connector.Surroundings;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.UsageException;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A user's code, as something that can be loaded here or in a child process.
 *
 * @param role what it is, for messages: "parser"
 * @param label the file as the user named it
 * @param jar the path of a jar, or empty for a source file
 * @param classes those that a source file compiled to, by name
 * @param chosen the name of the class to use, or empty if there is only one
 * @param libraries the paths of the jars that it refers to
 */
public record Code(
        String role, String label, String jar, Map<String, byte[]> classes, String chosen, List<String> libraries)
        implements Serializable {
    /** Reads {@code Name.java} or {@code name.jar}, either with an optional {@code #class}. */
    public static Code of(String role, String spelling) {
        return of(role, CodeName.parse(spelling));
    }

    /** Compiles a source file, unless that has been done before. */
    public static Code of(String role, CodeName given) {
        CodeName name = given.moved(Surroundings::locate);
        Path path = name.file();
        if (!name.isSource() && !CodeName.isJar(path)) {
            throw new UsageException("The " + role + " must be a .java or a .jar file, not \"" + path + "\".");
        }
        if (!Files.isRegularFile(path)) {
            throw new UsageException("Cannot find the " + role + " " + path + ". Check the path.");
        }
        for (Path library : name.libraries()) {
            if (!CodeName.isJar(library) || !Files.isRegularFile(library)) {
                throw new UsageException(
                        "Cannot find the jar " + library + ", which " + path + " refers to. Check the path.");
            }
        }
        List<String> libraries = name.libraries().stream()
                .map(library -> library.toAbsolutePath().toString())
                .toList();
        return name.isSource()
                ? new Code(
                        role,
                        given.file().toString(),
                        "",
                        Objects.requireNonNullElseGet(
                                Surroundings.current().compiled().get(given.file()),
                                () -> Compiler.compile(role, name)),
                        name.chosen(),
                        libraries)
                : new Code(
                        role,
                        given.file().toString(),
                        path.toAbsolutePath().toString(),
                        Map.of(),
                        name.chosen(),
                        libraries);
    }

    static MillraceException unreadable(Object file, IOException failure) {
        return new MillraceException("Cannot read " + file + ": " + failure.getMessage() + ".", failure);
    }
}
