package dev.millrace.file.custom;

import dev.millrace.file.disk.FileNames;
import dev.millrace.sdk.error.UsageException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * A user's parser, as something that can be loaded here or in a child process.
 *
 * @param label the file as the user named it
 * @param jar the path of a jar, or empty for a source file
 * @param classes those that a source file compiled to, by name
 * @param factory the name of the factory's class, or empty if there is only one
 */
public record Code(String label, String jar, Map<String, byte[]> classes, String factory) implements Serializable {
    /** Reads {@code Name.java} or {@code name.jar}, either with an optional {@code #class}. */
    public static Code of(String spelling) {
        int hash = spelling.lastIndexOf('#');
        boolean named = hash >= 0 && !spelling.endsWith(".java") && !spelling.endsWith(".jar");
        Path path = Path.of(named ? spelling.substring(0, hash) : spelling);
        String factory = named ? spelling.substring(hash + 1) : "";
        String extension = FileNames.extension(path.toString());
        if (!extension.equals("java") && !extension.equals("jar")) {
            throw new UsageException("The option parser must name a .java or a .jar file, not \"" + spelling + "\".");
        }
        if (!Files.isRegularFile(path)) {
            throw new UsageException("Cannot find the parser " + path + ". Check the path.");
        }
        return extension.equals("jar")
                ? new Code(path.toString(), path.toAbsolutePath().toString(), Map.of(), factory)
                : new Code(path.toString(), "", Compiler.compile(path), factory);
    }
}
