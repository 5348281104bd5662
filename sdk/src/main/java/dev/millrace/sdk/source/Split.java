package dev.millrace.sdk.source;

/**
 * A piece of a scan that can be read by itself, such as a range of pages or a portion of a file.
 *
 * @param position short readable text that starts with its format's version, and is unique within the scan. It is all
 *     that a worker needs besides the request, and is stored to resume a load.
 */
public record Split(String position) {}
