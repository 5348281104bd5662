package dev.millrace.file.encode;

import dev.millrace.sdk.batch.ByteSink;
import java.io.IOException;
import java.io.OutputStream;

/** A format that puts its file together itself. One thread gives it all that was encoded, in order. */
public non-sealed interface BinaryEncoder extends Encoder {
    void begin(OutputStream out) throws IOException;

    void write(ByteSink encoded, int rows) throws IOException;

    void finish() throws IOException;
}
