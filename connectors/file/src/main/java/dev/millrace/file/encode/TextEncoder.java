package dev.millrace.file.encode;

/** A format whose file is its encoded rows end to end, with some text around them. It can be compressed in parts. */
public non-sealed interface TextEncoder extends Encoder {
    /** What comes before the rows. It is asked for again after the last, and may have changed. */
    default String opening() {
        return "";
    }

    /** What comes between two batches. */
    default String separator() {
        return "";
    }

    default String closing() {
        return "";
    }

    /** In an append, the offset from which the old file's content follows the opening. */
    default long keptFrom() {
        return 0;
    }

    /** What ends the old file's last line, if nothing does. */
    default String lineEnd() {
        return "\n";
    }
}
