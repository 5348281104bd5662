package dev.millrace.sdk.parser;

/** What follows the last byte in a buffer. */
public enum InputState {
    /** More bytes, so the buffer may end in the middle of a record. */
    MORE,
    /** A record boundary that a chunker found. Another parser has the rest. */
    END_OF_CHUNK,
    /** A record boundary that {@code alignPortion} found. Another parser has the rest. */
    END_OF_PORTION,
    END_OF_FILE;

    public boolean isEnd() {
        return this != MORE;
    }
}
