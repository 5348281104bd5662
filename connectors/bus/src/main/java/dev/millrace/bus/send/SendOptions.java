package dev.millrace.bus.send;

import dev.millrace.bus.envelope.Format;
import dev.millrace.sdk.connector.Option;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.error.UsageException;
import java.util.List;

/** The options of a queue as a target. */
public final class SendOptions {
    static final Option TOPIC_COLUMN =
            column("topic-column", "Topic column", "each message's topic, exchange or queue");
    static final Option ROUTING_KEY_COLUMN =
            column("routing-key-column", "Routing key column", "each message's routing key, which is also its key");
    static final Option KEY_COLUMN = column("key-column", "Key column", "each message's key, by which order holds");
    static final Option ID_COLUMN = column("id-column", "Id column", "each message's id");
    static final Option BODY_COLUMN =
            column("body-column", "Body column", "each message's whole value, instead of the row as JSON");
    static final Option RECEIPTS = Option.of(
            "receipts",
            Option.Type.BOOLEAN,
            "Receipts",
            "Asks subscribers for their outcomes, which status shows.",
            "false");
    static final Option RESEND = Option.of(
            "resend",
            Option.Type.BOOLEAN,
            "Send all",
            "Sends rows that have not changed too, as --full-refresh does.",
            "false");

    static final Option DISCARD = Option.of(
            "discard",
            Option.Type.TEXT,
            "Discard",
            "Gives up messages that the broker refuses, by their ids, routing keys or topics, with commas between.",
            null);

    public static final List<Option> ALL =
            List.of(TOPIC_COLUMN, ROUTING_KEY_COLUMN, KEY_COLUMN, ID_COLUMN, BODY_COLUMN, RECEIPTS, RESEND, DISCARD);

    private SendOptions() {}

    /** Refuses a format that would do without encryption or receipts unasked. */
    public static Format format(Options options) {
        boolean clear = Format.isClear(options);
        boolean receipts = options.flag(RECEIPTS).orElseThrow();
        Format format = Format.of(
                options, clear && !receipts && options.text(BODY_COLUMN).isPresent() ? Format.RAW : Format.ENVELOPE);
        if (format != Format.ENVELOPE && (!clear || receipts)) {
            throw new UsageException("Plain messages have no envelope, and so no "
                    + (receipts
                            ? "receipts. Leave out format or receipts."
                            : "encryption. If that is meant, add encryption=none."));
        }
        return format;
    }

    private static Option column(String name, String label, String what) {
        return Option.of(name, Option.Type.TEXT, label, "The column that has " + what + ".", null);
    }
}
