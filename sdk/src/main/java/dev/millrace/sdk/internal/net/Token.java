package dev.millrace.sdk.internal.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.sdk.connector.Surroundings;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;
import java.util.Set;

/** The secret that a server asks of its clients. */
public record Token(String text) {
    private static final int SHORTEST = 16;
    private static final Set<PosixFilePermission> OWNER_ONLY = PosixFilePermissions.fromString("rw-------");

    /** The one in an environment variable, if that is set. */
    public static Optional<Token> from(String variable) {
        return Surroundings.variable(variable)
                .map(String::strip)
                .filter(text -> !text.isEmpty())
                .map(text -> {
                    if (text.length() < SHORTEST) {
                        throw new UsageException(variable + " needs at least " + SHORTEST
                                + " characters. Make one with: openssl rand -hex 24");
                    }
                    return new Token(text);
                });
    }

    public static Token random() {
        byte[] bytes = new byte[24];
        new SecureRandom().nextBytes(bytes);
        return new Token(HexFormat.of().formatHex(bytes));
    }

    /** The one in a file, unless there is none, or others could have read it. */
    public static Optional<Token> read(Path file) {
        try {
            PosixFileAttributeView access = Files.getFileAttributeView(file, PosixFileAttributeView.class);
            boolean secret = access == null
                    || OWNER_ONLY.containsAll(access.readAttributes().permissions());
            return Optional.of(Files.readString(file).strip())
                    .filter(text -> secret && text.length() >= SHORTEST)
                    .map(Token::new);
        } catch (IOException missing) {
            return Optional.empty();
        }
    }

    /** Puts it in a file that only its owner can read. */
    public Token write(Path file) {
        try {
            Path draft = Files.createTempFile(Files.createDirectories(requireNonNull(file.getParent())), "", ".tmp");
            Files.move(
                    Files.writeString(draft, text + "\n", StandardOpenOption.SYNC),
                    file,
                    StandardCopyOption.ATOMIC_MOVE);
            return this;
        } catch (IOException failure) {
            throw new MillraceException("Cannot write a secret to " + file + ": " + failure + ".", failure);
        }
    }

    /** It takes as long however much of a guess is right. */
    public boolean admits(String given) {
        return MessageDigest.isEqual(given.getBytes(UTF_8), text.getBytes(UTF_8));
    }

    @Override
    public String toString() {
        return "***";
    }
}
