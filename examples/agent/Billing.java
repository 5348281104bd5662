import dev.millrace.sdk.message.Message;
import dev.millrace.sdk.message.Receipt;
import dev.millrace.sdk.message.SubscribeException;
import dev.millrace.sdk.message.Subscriber;

/** Charges invoices, and tells their sender of those that need a second look. */
public class Billing extends Subscriber {
    @Override
    public boolean processMessage(Message message) throws SubscribeException {
        if (!message.value().matches("\\d+")) {
            throw new SubscribeException("the amount is not a number");
        }
        System.out.println("Charged " + message.value() + " " + config("currency") + " for " + message.key());
        return true;
    }

    @Override
    public Receipt receipt(Message message, Receipt usual) {
        boolean large = usual.status() == Receipt.Status.SUCCESS && Integer.parseInt(message.value()) > 100;
        return large ? Receipt.pending("a large amount awaits approval") : usual;
    }
}
