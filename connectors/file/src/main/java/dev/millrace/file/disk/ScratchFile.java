package dev.millrace.file.disk;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Temporary files that only their owner can read, and that vanish even if the process is killed. */
public final class ScratchFile {
    private ScratchFile() {}

    public static FileChannel open() {
        try {
            return FileChannel.open(
                    Files.createTempFile("millrace", ".tmp"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException failure) {
            throw failed(failure);
        }
    }

    public static DiskException failed(IOException failure) {
        return new DiskException(
                "keep a temporary file in java.io.tmpdir,", Path.of(System.getProperty("java.io.tmpdir")), failure);
    }

    public static void close(FileChannel channel) {
        try {
            channel.close();
        } catch (IOException failure) {
            throw failed(failure);
        }
    }
}
