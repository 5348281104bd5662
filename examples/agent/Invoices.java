import dev.millrace.sdk.message.Message;
import dev.millrace.sdk.message.Sharer;

/** Publishes numbered invoices, each exactly once, until it has made as many as its settings say. */
public class Invoices extends Sharer {
    @Override
    public void onInit() {
        values().init("last", "0");
    }

    @Override
    public void processMessages() {
        int last = Integer.parseInt(values().get("last").orElseThrow());
        for (int number = last + 1; number <= Integer.parseInt(config("count")) && !isStopping(); number++) {
            // A value that is set first commits together with the message.
            values().set("last", Integer.toString(number));
            publish(new Message("billing", "amount", "invoice-" + number, "invoice.created", Integer.toString(40 * number)));
        }
    }
}
