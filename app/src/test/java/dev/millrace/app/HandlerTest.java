package dev.millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Sharers and subscribers. */
class HandlerTest extends MessageTest {
    private static final String THREE =
            "public void processMessages() { for (String v : config(\"values\").split(\" \")) publish(new Message(\"topic\", \"type\", \"k\", \"a.b.c\", v)); }";

    @Test
    void aFailingMessageIsTriedAgainInOrderAndThenKeptToBeReplayed() {
        share("ok flaky false throws last", "--to", "receipts=true").exits(0);
        String picky = handler("Picky", "Subscriber", """
                int tries;
                public boolean processMessage(Message m) throws SubscribeException {
                  log(m.value());
                  if (config().containsKey("kind")) return true;
                  if (m.value().equals("throws")) throw new SubscribeException("out of stock");
                  return !m.value().equals("false") && (!m.value().equals("flaky") || ++tries > 1); }""");
        assertThat(status()).contains("0 acknowledged, 0 failed, 5 outstanding");

        subscribe(picky, "--to", "retries=2", "--to", "retry-delay=1ms").counts(5, 3, 0, 0, 2);
        assertThat(logged())
                .containsExactly(
                        "ok", "flaky", "flaky", "false", "false", "false", "throws", "throws", "throws", "last");
        assertThat(run("rejects", "list", picky, "--state", state()).out())
                .contains("2 dead letters", "out of stock", "returned false", "a.b.c k");
        assertThat(status()).contains("3 acknowledged, 2 failed, 0 outstanding", "a.b.c k: error: out of stock");

        run("rejects", "replay", picky, "--state", state()).exits(0);
        subscribe(picky, "--from", "$kind=yes").counts(2, 2, 0, 0, 0);
        subscribe(picky).counts(0, 0, 0, 0, 0);
        assertThat(logged()).hasSize(12).endsWith("false", "throws");
        assertThat(status()).contains("5 acknowledged, 0 failed, 0 outstanding");
    }

    @Test
    void aSubscriberThatFailsOnEverythingStopsBeforeItEmptiesItsQueue() {
        share("1 2 3 4 5").exits(0);
        String broken = handler(
                "Broken", "Subscriber", "public boolean processMessage(Message m) { log(m.value()); return false; }");

        subscribe(broken, "--to", "retries=0", "--max-rejects", "1").exits(1).says("2 dead letters");
        subscribe(broken, "--to", "retries=0", "--max-rejects", "1").exits(1);

        assertThat(logged()).containsExactly("1", "2");
    }

    @Test
    void aMessageHasItsPartsAndARowItsTypedValues() {
        share("text").exits(0);
        send(file("incident.csv", "id,due", "7,2027-01-31"), embedded(), "--key", "id")
                .exits(0);

        subscribe(handler("Parts", "Subscriber", """
                public boolean processMessage(Message m) {
                  log(String.join("|", m.topic(), m.type(), m.key(), m.table(), m.action(), "" + m.row().map(row -> row.get("due").getClass().getSimpleName()), "" + m.id().isEmpty())); return true; }""")).exits(0);

        assertThat(logged())
                .containsExactly(
                        "topic|type|k|a.b|c|Optional.empty|false",
                        "events|row|7|incident|insert|Optional[LocalDate]|false");
    }

    @Test
    void aValueThatIsSetBeforePublishingCommitsWithTheMessage() {
        String counter = handler("Counter", "Sharer", """
                public void processMessages() {
                  int next = Integer.parseInt(values().get("n").orElse("0")) + 1;
                  values().set("n", "" + next); publish(Message.ofBytes("t", "t", "k", "n", ("" + next).getBytes()));
                  values().set("n", "100"); new Message("t", "t", "", "n", null); }""");

        send(counter, embedded(), "--name", "counter").exits(1).says("needs a key at Counter.java:6");
        send(counter, embedded(), "--name", "counter").exits(1);

        assertThat(heard(embedded())).containsExactly("n k 1", "n k 2");
    }

    @Test
    void aHandlerLoadsFromAJarAndItsMistakesAreNamed() {
        share("1").exits(0);
        Path source = Path.of(handler(
                        "Packed",
                        "Subscriber",
                        "public boolean processMessage(Message m) { log(config(\"needed\")); return true; }")
                .substring("handler:".length()));
        Path classes = folder.resolve("classes");
        CodeTest.compile(classes, List.of(source));
        Path jar = CodeTest.jar(folder.resolve("packed.jar"), classes);

        subscribe("handler:" + jar).exits(2).says("needs the setting needed");
        subscribe("handler:" + jar + "#Packed", "--from", "$needed=here").counts(1, 1, 0, 0, 0);
        subscribe(handler("Typo", "Subscriber", "int x = ;")).exits(2).says("does not compile", "Typo.java:3:");
        subscribe(handler("Wrong", "Sharer", THREE)).exits(2).says("extends Subscriber");

        assertThat(logged()).containsExactly("here");
    }

    private Result share(String values, Object... more) {
        return send(
                handler("Three", "Sharer", THREE),
                embedded(),
                join(more, "--name", "three", "--from", "$values=" + values));
    }

    private Result subscribe(String handler, Object... more) {
        return receive(embedded(), handler, join(more, "--name", "subscriber", "--state", state()));
    }

    private String status() {
        return run("status", embedded(), "--state", state(), "--to", "key=" + KEY)
                .exits(0)
                .out();
    }
}
