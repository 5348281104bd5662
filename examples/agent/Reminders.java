import dev.millrace.sdk.message.Row;
import dev.millrace.sdk.message.RowHandler;

/** Takes each new row of a query. */
public class Reminders extends RowHandler {
    @Override
    public void onRow(Row row) {
        System.out.println("New order " + row.get("id") + " for " + row.text("product"));
    }
}
