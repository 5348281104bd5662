package dev.millrace.file.custom;

import static java.util.stream.Collectors.joining;

import dev.millrace.file.disk.DiskException;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.parser.Parser;
import dev.millrace.sdk.parser.ParserFactory;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;

/** Loads a user's classes. They see the JDK and the SDK but none of our libraries, so theirs cannot clash. */
final class CodeLoader extends URLClassLoader {
    private final Code code;

    CodeLoader(Code code) {
        super(urls(code), ClassLoader.getPlatformClassLoader());
        this.code = code;
    }

    private static URL[] urls(Code code) {
        try {
            return code.jar().isEmpty()
                    ? new URL[0]
                    : new URL[] {Path.of(code.jar()).toUri().toURL()};
        } catch (IOException failure) {
            throw new DiskException("read", Path.of(code.jar()), failure);
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (name.startsWith("dev.millrace.sdk.") || name.startsWith("org.jspecify.")) {
            return Class.forName(name, false, Parser.class.getClassLoader());
        }
        byte[] compiled = code.classes().get(name);
        return compiled == null ? super.findClass(name) : defineClass(name, compiled, 0, compiled.length);
    }

    ParserFactory<?> newFactory() {
        List<String> names = code.factory().isEmpty() ? classNames() : List.of(code.factory());
        List<Class<?>> factories =
                names.stream().flatMap(name -> factoryNamed(name).stream()).toList();
        if (factories.size() != 1) {
            throw new UsageException(
                    factories.isEmpty()
                            ? code.label() + " has no class " + (code.factory().isEmpty() ? "" : code.factory() + " ")
                                    + "that implements ParserFactory."
                            : code.label() + " has several parsers. Choose one of: "
                                    + factories.stream()
                                            .map(type -> code.label() + "#" + type.getName())
                                            .collect(joining(", "))
                                    + ".");
        }
        try {
            Constructor<?> constructor = factories.get(0).getDeclaredConstructor();
            constructor.setAccessible(true);
            return (ParserFactory<?>) constructor.newInstance();
        } catch (InvocationTargetException failure) {
            throw new IllegalStateException(failure.getCause());
        } catch (ReflectiveOperationException missing) {
            throw new UsageException(factories.get(0).getName() + " needs a constructor without arguments.", missing);
        }
    }

    private Optional<Class<?>> factoryNamed(String name) {
        try {
            Class<?> type = loadClass(name);
            return ParserFactory.class.isAssignableFrom(type) && !Modifier.isAbstract(type.getModifiers())
                    ? Optional.of(type)
                    : Optional.empty();
        } catch (UnsupportedClassVersionError tooNew) {
            throw new UsageException(
                    code.label() + " was built for a newer Java than this one. Build it with --release "
                            + Runtime.version().feature() + ".",
                    tooNew);
        } catch (ClassNotFoundException | NoClassDefFoundError notOne) {
            // A jar's libraries may have classes for optional parts that it lacks.
            return Optional.empty();
        }
    }

    private List<String> classNames() {
        if (code.jar().isEmpty()) {
            return List.copyOf(code.classes().keySet());
        }
        try (JarFile jar = new JarFile(code.jar())) {
            return jar.stream()
                    .map(ZipEntry::getName)
                    .filter(name -> name.endsWith(".class") && !name.contains("-"))
                    .map(name -> name.substring(0, name.lastIndexOf('.')).replace('/', '.'))
                    .toList();
        } catch (IOException failure) {
            throw new DiskException("read", Path.of(code.jar()), failure);
        }
    }

    /** Runs the user's code, and says where in it anything unexpected was thrown, and for which file if there is one. */
    <T> T call(String file, Supplier<T> work) {
        try {
            return work.get();
        } catch (MillraceException | CancellationException expected) {
            throw expected;
        } catch (Exception | LinkageError | StackOverflowError | AssertionError thrown) {
            Throwable root = thrown;
            while (root.getCause() != null) {
                root = root.getCause();
            }
            String place = Stream.of(root.getStackTrace())
                    .filter(frame -> findLoadedClass(frame.getClassName()) != null
                            && !frame.getClassName().matches("(java|dev\\.millrace\\.sdk)\\..*"))
                    .findFirst()
                    .map(frame -> " at " + frame.getFileName() + ":" + frame.getLineNumber())
                    .orElse("");
            throw new MillraceException(
                    "The parser " + code.label() + " threw " + root + place
                            + (file.isEmpty() ? "" : ", reading " + file) + ". Fix it, or have it reject the record.",
                    thrown);
        }
    }
}
