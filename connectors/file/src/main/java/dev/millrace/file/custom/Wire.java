package dev.millrace.file.custom;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.file.parse.Outline;
import dev.millrace.file.parse.Piece;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.internal.code.Code;
import dev.millrace.sdk.schema.Column;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The pipes between Millrace and a fenced parser. The parent sends a {@link Request}. Until the child sends the result or
 * a failure, it sends the calls that its parser makes on the content and the output, some of which the parent answers.
 */
final class Wire {
    private static final int BUFFER_BYTES = 64 << 10;
    private static final int MAX_BLOB_BYTES = 4 * Batch.MAX_RECORD_BYTES;

    final DataInputStream in;
    final DataOutputStream out;

    /** What the child sends. */
    enum Tag {
        PUT,
        END_RECORD,
        END_VALUES,
        REFUSE,
        DROP,
        REJECT,
        FLUSH,
        NOTICE,
        COLUMN,
        WANTS,
        READ,
        SIZE,
        RESULT,
        FAILURE
    }

    /** What the parent asks. */
    sealed interface Request extends Serializable {
        /** The name of the file that it is about, or empty. */
        default String file() {
            return "";
        }
    }

    /** A request about a file that is planned. */
    sealed interface Work extends Request {
        Planned plan();

        @Override
        default String file() {
            return plan().file();
        }
    }

    record Load(Code code) implements Request {}

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record NameEncoding(byte[] head) implements Request {}

    record MakePlan(String file, Options parameters, Map<String, Options> columnParameters, List<Column> target)
            implements Request {}

    record Parse(Planned plan, Piece piece, int step) implements Work {}

    record Chunk(Planned plan, Piece piece, int step, long least) implements Work {}

    record Align(Planned plan, Piece piece, int step) implements Work {}

    /** A plan whose context stays as bytes, so that the parent loads none of the user's classes. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Planned(String file, byte[] context, Outline outline) implements Serializable {}

    /** What the parser's side threw. */
    record Failure(Kind kind, String message, long offset) implements Serializable {
        enum Kind {
            BAD_INPUT,
            USAGE,
            END_OF_SAMPLE,
            MEMORY,
            OTHER
        }
    }

    Wire(InputStream in, OutputStream out) {
        this.in = new DataInputStream(new BufferedInputStream(in, BUFFER_BYTES));
        this.out = new DataOutputStream(new BufferedOutputStream(out, BUFFER_BYTES));
    }

    void writeBytes(byte[] bytes, int from, int to) throws IOException {
        out.writeInt(to - from);
        out.write(bytes, from, to - from);
    }

    byte[] readBytes() throws IOException {
        byte[] bytes = new byte[checkLength(in.readInt())];
        in.readFully(bytes);
        return bytes;
    }

    static int checkLength(int length) throws IOException {
        if (length < 0 || length > MAX_BLOB_BYTES) {
            throw new IOException("a message of " + length + " bytes");
        }
        return length;
    }

    void writeText(String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        writeBytes(bytes, 0, bytes.length);
    }

    String readText() throws IOException {
        return new String(readBytes(), UTF_8);
    }

    void send(byte[] frozen) throws IOException {
        writeBytes(frozen, 0, frozen.length);
        out.flush();
    }

    Object receive() throws IOException {
        return requireNonNull(thaw(readBytes(), Wire.class.getClassLoader()));
    }

    static byte[] freeze(@Nullable Object value) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream objects = new ObjectOutputStream(bytes)) {
            objects.writeObject(value);
        }
        return bytes.toByteArray();
    }

    static @Nullable Object thaw(byte[] bytes, ClassLoader loader) throws IOException {
        try (ObjectInputStream objects = new ObjectInputStream(new ByteArrayInputStream(bytes)) {
            @Override
            protected Class<?> resolveClass(ObjectStreamClass type) throws ClassNotFoundException {
                return Class.forName(type.getName(), false, loader);
            }
        }) {
            return objects.readObject();
        } catch (ClassNotFoundException unknown) {
            throw new IOException(unknown);
        }
    }
}
