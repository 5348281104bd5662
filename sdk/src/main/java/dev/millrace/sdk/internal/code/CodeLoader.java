package dev.millrace.sdk.internal.code;

import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.error.MillraceException;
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
        return Jars.urls(Stream.concat(Stream.of(code.jar()), code.libraries().stream())
                .filter(path -> !path.isEmpty())
                .map(Path::of)
                .toList());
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
        return find(kind::isAssignableFrom, (kind.isInterface() ? "implements " : "extends ") + kind.getSimpleName())
                .asSubclass(kind);
    }

    /** The one of its own classes that passes a test, which {@code what} puts in words: "has a method read". */
    public Class<?> find(Predicate<Class<?>> test, String what) {
        List<String> names = classNames();
        String chosen = code.chosen();
        List<Class<?>> found = names.stream()
                .filter(name -> chosen.isEmpty()
                        || (names.contains(chosen) ? name.equals(chosen) : name.endsWith("." + chosen)))
                .flatMap(name -> named(name, test).stream())
                .toList();
        if (found.size() != 1) {
            throw new UsageException(
                    found.isEmpty()
                            ? code.label() + " has no class " + (code.chosen().isEmpty() ? "" : code.chosen() + " ")
                                    + "that " + what + "."
                            : code.label() + " has several " + code.role() + "s. Choose one of: "
                                    + found.stream()
                                            .map(type -> code.label() + "#" + type.getName())
                                            .collect(joining(", "))
                                    + ".");
        }
        return found.get(0);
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

    /** What went wrong, from a failure down to its root, and where in the user's code. */
    public static String describe(Throwable thrown, Predicate<String> isUsers) {
        List<Throwable> chain = MillraceException.chain(thrown);
        String place = chain.stream()
                .flatMap(each -> Stream.of(each.getStackTrace())
                        .filter(frame -> isUsers.test(frame.getClassName()))
                        .limit(1))
                .reduce((outer, inner) -> inner)
                .map(CodeLoader::placeOf)
                .orElse("");
        // A wrapper without a message of its own says nothing.
        return chain.stream()
                        .filter(each -> each.getCause() == null
                                || !(each.getMessage() == null
                                        || each.getMessage()
                                                .equals(each.getCause().toString())))
                        .map(Throwable::toString)
                        .collect(joining(", caused by "))
                + place;
    }

    /** " at Name.java:12" */
    public static String placeOf(StackTraceElement frame) {
        return " at " + frame.getFileName() + ":" + frame.getLineNumber();
    }

    private Optional<Class<?>> named(String name, Predicate<Class<?>> test) {
        try {
            Class<?> type = loadClass(name);
            return this.equals(type.getClassLoader()) && test.test(type) && !Modifier.isAbstract(type.getModifiers())
                    ? Optional.of(type)
                    : Optional.empty();
        } catch (UnsupportedClassVersionError tooNew) {
            throw new UsageException(
                    code.label() + " was built for a newer Java than this one. Build it with --release "
                            + Runtime.version().feature() + ".",
                    tooNew);
        } catch (ClassNotFoundException | NoClassDefFoundError notOne) {
            if (!code.chosen().isEmpty()) {
                throw new UsageException(
                        code.label() + " needs a class that it lacks: " + notOne.getMessage()
                                + ". Add the jar that has it.",
                        notOne);
            }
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

    /** Whether a class that has been loaded is the user's own, and no library's. */
    public boolean owns(String name) {
        return code.jar().isEmpty()
                ? code.classes().containsKey(name)
                : findLoadedClass(name) != null && classNames().contains(name);
    }
}
