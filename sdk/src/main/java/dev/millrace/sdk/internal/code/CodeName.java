package dev.millrace.sdk.internal.code;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.connector.Surroundings;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.Digests;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Where a user's code is.
 *
 * @param file a source file or a jar
 * @param chosen the name of a class, or empty
 * @param libraries the jars that it refers to
 */
public record CodeName(Path file, String chosen, List<Path> libraries) {
    private static final Pattern LIST =
            Pattern.compile("(?is)(.+?\\.(?:java|jar)) *, *([\\p{javaJavaIdentifierPart}.]*) *(?:,(.*))?");
    private static final Pattern WITH_CLASS =
            Pattern.compile("(?is)(.+\\.(?:java|jar))#([\\p{javaJavaIdentifierPart}.]+)");

    /** Reads {@code file}, {@code file#class} or the list {@code file, class[, jar, ...]}. */
    public static CodeName parse(String spelling) {
        try {
            Matcher list = LIST.matcher(spelling.strip());
            if (list.matches()) {
                return new CodeName(
                        Path.of(list.group(1)),
                        list.group(2),
                        Stream.of(Objects.toString(list.group(3), "").split(","))
                                .map(String::strip)
                                .filter(jar -> !jar.isEmpty())
                                .map(Path::of)
                                .toList());
            }
            Matcher named = WITH_CLASS.matcher(spelling);
            return named.matches()
                    ? new CodeName(Path.of(named.group(1)), named.group(2), List.of())
                    : new CodeName(Path.of(spelling), "", List.of());
        } catch (InvalidPathException impossible) {
            throw new UsageException(
                    "That is no path of a .java or a .jar file: " + impossible.getReason() + ".", impossible);
        }
    }

    /** Whether some text is in the form of a list. */
    public static boolean isList(String spelling) {
        return LIST.matcher(spelling.strip()).matches();
    }

    /** The same with each of its paths changed. */
    public CodeName moved(UnaryOperator<Path> move) {
        return new CodeName(
                move.apply(file), chosen, libraries.stream().map(move).toList());
    }

    /** Text that differs once a source file's content has changed, or a jar's size or time. */
    public String version() {
        try {
            return Digests.nameFor((isSource() ? Files.readString(Surroundings.locate(file), ISO_8859_1) : stamp(file))
                    + '\0'
                    + stamps(libraries));
        } catch (IOException failure) {
            throw Code.unreadable(file, failure);
        }
    }

    /** What {@link #parse} reads. */
    @Override
    public String toString() {
        return libraries.isEmpty()
                ? file + (chosen.isEmpty() ? "" : "#" + chosen)
                : libraries.stream().map(Path::toString).collect(joining(", ", file + ", " + chosen + ", ", ""));
    }

    boolean isSource() {
        return file.toString().toLowerCase(Locale.ROOT).endsWith(".java");
    }

    static boolean isJar(Path path) {
        return path.toString().toLowerCase(Locale.ROOT).endsWith(".jar");
    }

    static String stamps(List<Path> jars) {
        return jars.stream().map(CodeName::stamp).collect(joining(","));
    }

    private static String stamp(Path jar) {
        File here = Surroundings.locate(jar).toFile();
        return here.length() + "@" + here.lastModified();
    }
}
