package dev.millrace.app.console;

import dev.millrace.engine.disk.Replacement;
import dev.millrace.engine.flow.Side;
import dev.millrace.engine.open.Connectors;
import dev.millrace.sdk.connector.Connector;
import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.net.Token;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** The console's own folder beside the configuration, which only its owner can open. */
public record Vault(Path folder) {
    private static final String NAME = ".millrace";
    private static final String SECRETS = "secrets";

    /** Makes it if need be. */
    public static Vault beside(Path configuration) {
        Path folder = configuration.toAbsolutePath().normalize().resolveSibling(NAME);
        try {
            Files.createDirectories(folder.resolve(SECRETS));
            if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
            }
            Files.writeString(folder.resolve(".gitignore"), "*\n");
            return new Vault(folder);
        } catch (IOException failure) {
            throw Replacement.failed(folder, failure);
        }
    }

    public Path history(Path configuration) {
        return folder.resolve("history").resolve(String.valueOf(configuration.getFileName()));
    }

    /** Returns the variable that stands for a secret. */
    String keep(String secret) {
        String name = UUID.randomUUID().toString();
        new Token(secret).write(folder.resolve(SECRETS).resolve(name));
        return variable(name);
    }

    /** Removes the secrets that one text refers to and another does not. */
    void release(String earlier, String later) {
        for (Path secret : secrets()) {
            String variable = variable(String.valueOf(secret.getFileName()));
            try {
                if (earlier.contains(variable) && !later.contains(variable)) {
                    Files.delete(secret);
                }
            } catch (IOException failure) {
                throw Replacement.failed(secret, failure);
            }
        }
    }

    /** Refuses a source whose rows would be the secrets. */
    void requireOutside(Side source, Connectors connectors) {
        Connector connector = connectors.find(source.endpoint());
        if (connector.identify(source.endpoint()).contains(File.separator + NAME)
                || secrets().stream()
                        .anyMatch(secret ->
                                connector.readsWhatItWrites(source.endpoint(), new Endpoint(secret.toString())))) {
            throw new UsageException(
                    "A connection cannot read " + NAME + ", where secrets are kept. Name other files.");
        }
    }

    private List<Path> secrets() {
        try (Stream<Path> all = Files.list(folder.resolve(SECRETS))) {
            return all.toList();
        } catch (IOException failure) {
            throw Replacement.failed(folder, failure);
        }
    }

    private static String variable(String name) {
        return "${file:" + NAME + "/" + SECRETS + "/" + name + "}";
    }
}
