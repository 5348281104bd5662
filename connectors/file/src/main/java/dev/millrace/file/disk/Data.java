package dev.millrace.file.disk;

import dev.millrace.sdk.parser.Content;
import java.util.OptionalLong;

/** Bytes that can be read from any offset, any number of times. Threads may share them. */
public interface Data {
    /** Starts one thread's reading. */
    Pass open();

    /** The length, if every offset is as quick to reach as the first. */
    OptionalLong seekableSize();

    /** What a pass has read can be trusted only once it has closed, which fails if the bytes have changed. */
    interface Pass extends Content, AutoCloseable {
        @Override
        void close();
    }

    /** The first bytes. */
    default byte[] head(int length) {
        try (Pass pass = open()) {
            return pass.read(0, length);
        }
    }
}
