package dev.millrace.sdk.parser;

/** What a parser or chunker wants next. */
public enum Answer {
    /** More bytes, after those that it has not consumed. At an end there are none, so none may be left unconsumed. */
    INPUT_NEEDED,
    /** To be called again once the rows written so far have been handed on. */
    OUTPUT_NEEDED,
    /** To be called again as it is. */
    KEEP_GOING,
    /** To have {@link Parser#rejectedRecord} taken, and then to be called again. */
    REJECT,
    /** Not to be called again. */
    DONE
}
