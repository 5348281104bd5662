package dev.millrace.sdk.code;

import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.error.UsageException;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;

/** Loads a user's classes. They see the JDK and the SDK but none of our libraries, so theirs cannot clash. */
public final class CodeLoader extends URLClassLoader {
    private final Code code;

    public CodeLoader(Code code) {
        super(urls(code), ClassLoader.getPlatformClassLoader());
        this.code = code;
    }

    private static URL[] urls(Code code) {
        try {
            return code.jar().isEmpty()
                    ? new URL[0]
                    : new URL[] {Path.of(code.jar()).toUri().toURL()};
        } catch (IOException failure) {
            throw Code.unreadable(code.jar(), failure);
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (name.startsWith("dev.millrace.sdk.") || name.startsWith("org.jspecify.")) {
            return Class.forName(name, false, Code.class.getClassLoader());
        }
        byte[] compiled = code.classes().get(name);
        return compiled == null ? super.findClass(name) : defineClass(name, compiled, 0, compiled.length);
    }

    /** The one class of a kind that the code has, or that the user has chosen. */
    public <T> Class<? extends T> find(Class<T> kind) {
        List<String> names = code.chosen().isEmpty() ? classNames() : List.of(code.chosen());
        List<Class<?>> found =
                names.stream().flatMap(name -> named(name, kind).stream()).toList();
        if (found.size() != 1) {
            throw new UsageException(
                    found.isEmpty()
                            ? code.label() + " has no class " + (code.chosen().isEmpty() ? "" : code.chosen() + " ")
                                    + "that " + (kind.isInterface() ? "implements " : "extends ") + kind.getSimpleName()
                                    + "."
                            : code.label() + " has several " + code.role() + "s. Choose one of: "
                                    + found.stream()
                                            .map(type -> code.label() + "#" + type.getName())
                                            .collect(joining(", "))
                                    + ".");
        }
        return found.get(0).asSubclass(kind);
    }

    public static <T> T make(Class<T> type) {
        try {
            Constructor<T> constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            return constructor.newInstance();
        } catch (InvocationTargetException failure) {
            throw new IllegalStateException(failure.getCause());
        } catch (ReflectiveOperationException missing) {
            throw new UsageException(type.getName() + " needs a constructor without arguments.", missing);
        }
    }

    /** What went wrong at the root of a failure, and where in the user's code. */
    public static String describe(Throwable thrown, Predicate<String> isUsers) {
        Throwable root = thrown;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        return root
                + Stream.of(root.getStackTrace())
                        .filter(frame -> isUsers.test(frame.getClassName()))
                        .findFirst()
                        .map(frame -> " at " + frame.getFileName() + ":" + frame.getLineNumber())
                        .orElse("");
    }

    private Optional<Class<?>> named(String name, Class<?> kind) {
        try {
            Class<?> type = loadClass(name);
            return kind.isAssignableFrom(type) && !Modifier.isAbstract(type.getModifiers())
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
            throw Code.unreadable(code.jar(), failure);
        }
    }

    /** Whether a class that has been loaded is the user's own. */
    public boolean owns(String name) {
        return findLoadedClass(name) != null && !name.matches("(java|dev\\.millrace\\.sdk)\\..*");
    }
}
