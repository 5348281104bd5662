package dev.millrace.sdk.internal;

import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.connector.Surroundings;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Has the JDK forget the JDBC drivers of the class loader that has defined this class, since only that loader's code may.
 * A driver that stayed would keep all of a job's classes in a worker's memory.
 */
public final class DriverUnloader implements Runnable {
    private static final Queue<Runnable> LEAVING = new ConcurrentLinkedQueue<>();

    @Override
    public void run() {
        // Listing them can register more: this loader's own copies of those that others have.
        for (int round = 0; round < 2; round++) {
            for (Driver driver : DriverManager.drivers().toList()) {
                try {
                    if (getClass().getClassLoader().equals(driver.getClass().getClassLoader())) {
                        DriverManager.deregisterDriver(driver);
                    }
                } catch (SQLException impossible) {
                    throw new IllegalStateException(impossible);
                }
            }
        }
    }

    /** A loader of jars whose drivers are unloaded when the {@link Surroundings} are left. */
    public static ClassLoader loader(URL[] jars, ClassLoader parent) {
        Loader loader = new Loader(jars, parent);
        onLeaving(loader::unload);
        return loader;
    }

    private static final class Loader extends URLClassLoader {
        Loader(URL[] jars, ClassLoader parent) {
            super("jdbc-drivers", jars, parent);
        }

        void unload() {
            try (InputStream in = requireNonNull(DriverUnloader.class.getResourceAsStream("DriverUnloader.class"));
                    Loader closing = this) {
                byte[] code = in.readAllBytes();
                defineClass(DriverUnloader.class.getName(), code, 0, code.length)
                        .asSubclass(Runnable.class)
                        .getConstructor()
                        .newInstance()
                        .run();
            } catch (IOException | ReflectiveOperationException failure) {
                throw new IllegalStateException(failure);
            }
        }
    }

    /** When a job has ended in a process that goes on. */
    public static void leave() {
        LEAVING.forEach(Runnable::run);
        new DriverUnloader().run();
    }

    static void onLeaving(Runnable tidying) {
        LEAVING.add(tidying);
    }
}
