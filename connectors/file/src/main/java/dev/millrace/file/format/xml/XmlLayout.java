package dev.millrace.file.format.xml;

import dev.millrace.sdk.parser.BadInputException;
import java.io.Serializable;

/**
 * Where a file's records are.
 *
 * @param root the name of the top element; empty if that is itself the only record
 * @param record the name of the repeating element
 * @param start the offset after the root's start tag
 */
record XmlLayout(String root, String record, long start) implements Serializable {
    static BadInputException cutShort() {
        return new BadInputException("is cut short: its XML is never closed. Fetch or save it again.");
    }

    static BadInputException hasEntities() {
        return new BadInputException(
                "declares entities, which could read other files or fill the memory. Take them out of its DOCTYPE,"
                        + " or expand them first with a tool that you trust, such as xmllint --noent.");
    }
}
