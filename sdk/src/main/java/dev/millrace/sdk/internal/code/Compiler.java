package dev.millrace.sdk.internal.code;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.error.UsageException;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.jspecify.annotations.Nullable;

/** Compiles one source file in memory, against the SDK. */
final class Compiler {
    private static final int MOST_ERRORS = 5;

    private Compiler() {}

    static Map<String, byte[]> compile(String role, CodeName name) {
        Path source = name.file();
        String text = read(source);
        List<Path> classPath = Stream.concat(
                        Stream.of(homeOf(Code.class), homeOf(Nullable.class)), name.libraries().stream())
                .toList();
        return ClassCache.get(
                String.join(
                        "\0",
                        Integer.toString(Runtime.version().feature()),
                        CodeName.stamps(classPath),
                        String.valueOf(source.getFileName()),
                        text),
                () -> compile(role, source, text, classPath));
    }

    private static Map<String, byte[]> compile(String role, Path source, String text, List<Path> classPath) {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        if (compiler == null) {
            throw new UsageException(
                    "Compiling " + source + " needs a JDK, and this Java has no compiler. Install one, or give a jar.");
        }
        DiagnosticCollector<JavaFileObject> problems = new DiagnosticCollector<>();
        Map<String, ByteArrayOutputStream> outputs = new TreeMap<>();
        List<String> options = List.of(
                "-proc:none",
                "-g",
                "-implicit:none",
                "-classpath",
                classPath.stream().map(Path::toString).collect(joining(File.pathSeparator)));
        JavaFileObject unit = new SimpleJavaFileObject(source.toUri(), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                return text;
            }
        };
        try (StandardJavaFileManager files = compiler.getStandardFileManager(problems, Locale.ROOT, UTF_8)) {
            if (!compiler.getTask(null, inMemory(files, outputs), problems, options, null, List.of(unit))
                    .call()) {
                throw new UsageException("The " + role + " " + source + " does not compile:"
                        + problems.getDiagnostics().stream()
                                .filter(problem -> problem.getKind() == Diagnostic.Kind.ERROR)
                                .limit(MOST_ERRORS)
                                .map(problem -> "\n  " + source.getFileName() + ":" + problem.getLineNumber() + ": "
                                        + problem.getMessage(Locale.ROOT).replaceAll("\\s+", " "))
                                .collect(joining()));
            }
        } catch (IOException failure) {
            throw Code.unreadable(source, failure);
        }
        Map<String, byte[]> classes = new TreeMap<>();
        outputs.forEach((name, bytes) -> classes.put(name, bytes.toByteArray()));
        return classes;
    }

    /** The compiler itself would stumble over a byte-order mark. */
    private static String read(Path source) {
        try {
            return Files.readString(source).replaceFirst("^\uFEFF", "");
        } catch (CharacterCodingException other) {
            throw new UsageException(source + " is not in UTF-8. Save it so.", other);
        } catch (IOException failure) {
            throw Code.unreadable(source, failure);
        }
    }

    private static Path homeOf(Class<?> type) {
        return Path.of(URI.create(
                type.getProtectionDomain().getCodeSource().getLocation().toString()));
    }

    private static JavaFileManager inMemory(StandardJavaFileManager files, Map<String, ByteArrayOutputStream> outputs) {
        return new ForwardingJavaFileManager<>(files) {
            @Override
            public JavaFileObject getJavaFileForOutput(
                    Location location, String name, JavaFileObject.Kind kind, FileObject sibling) {
                return new SimpleJavaFileObject(URI.create("memory:/class"), kind) {
                    @Override
                    public OutputStream openOutputStream() {
                        return outputs.computeIfAbsent(name, unseen -> new ByteArrayOutputStream());
                    }
                };
            }
        };
    }
}
