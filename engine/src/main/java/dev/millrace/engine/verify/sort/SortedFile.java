package dev.millrace.engine.verify.sort;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.millrace.sdk.error.MillraceException;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.Iterator;

/** Records in a temporary file. On Unix it has no name once it is open, so even a killed process leaves nothing. */
final class SortedFile {
    static final int BUFFER_BYTES = 64 << 10;

    private final FileChannel channel;
    private long count;

    private SortedFile() {
        try {
            channel = FileChannel.open(Files.createTempFile("millrace-verify", null), READ, WRITE, DELETE_ON_CLOSE);
        } catch (IOException failure) {
            throw explain(failure);
        }
    }

    static SortedFile of(Iterator<byte[]> records) {
        SortedFile file = new SortedFile();
        try {
            DataOutputStream out = new DataOutputStream(
                    new BufferedOutputStream(Channels.newOutputStream(file.channel), BUFFER_BYTES));
            for (; records.hasNext(); file.count++) {
                byte[] record = records.next();
                out.writeInt(record.length);
                out.write(record);
            }
            out.flush();
            return file;
        } catch (IOException failure) {
            file.close();
            throw explain(failure);
        }
    }

    Iterator<byte[]> read() {
        DataInputStream in;
        try {
            in = new DataInputStream(
                    new BufferedInputStream(Channels.newInputStream(channel.position(0)), BUFFER_BYTES));
        } catch (IOException failure) {
            throw explain(failure);
        }
        return new Iterator<>() {
            private long left = count;

            @Override
            public boolean hasNext() {
                return left > 0;
            }

            @Override
            public byte[] next() {
                try {
                    byte[] record = new byte[in.readInt()];
                    in.readFully(record);
                    left--;
                    return record;
                } catch (IOException failure) {
                    throw explain(failure);
                }
            }
        };
    }

    void close() {
        try {
            channel.close();
        } catch (IOException failure) {
            // Nothing in it is wanted any more.
        }
    }

    private static MillraceException explain(IOException failure) {
        return new MillraceException(
                "Cannot keep the rows to compare in " + System.getProperty("java.io.tmpdir") + ": "
                        + failure.getMessage()
                        + ". Make room there, or name another folder with JAVA_OPTS=-Djava.io.tmpdir=FOLDER.",
                failure);
    }
}
