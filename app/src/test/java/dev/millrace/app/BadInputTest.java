package dev.millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testkit.scratch.ScratchDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BadInputTest extends CommandTest {
    private static final String SECRET = "s3cr3t-pass";

    @Test
    void aWrongPasswordIsOneMessageWithoutThePassword() {
        String wrong = ScratchDatabase.postgres().endpoint().replaceFirst(":[^:]*@", ":" + SECRET + "@");
        Path target = folder.resolve("never.db");
        assertThat(sync(wrong, "sqlite:" + target)
                        .exits(1)
                        .says("password authentication failed")
                        .err())
                .hasLineCount(1);
        assertThat(sync(wrong, "sqlite:" + target, "--verbose").err())
                .contains("at dev.millrace")
                .doesNotContain(SECRET);
        assertThat(target).doesNotExist();
    }

    @Test
    void anUnreachableServerFailsAtOnce() throws IOException {
        int closedPort;
        try (ServerSocket ours = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            closedPort = ours.getLocalPort();
        }
        Result result =
                sync(file("items.csv", "id", "1"), "postgres://app:" + SECRET + "@127.0.0.1:" + closedPort + "/shop");
        assertThat(result.exits(1).says("Cannot reach", "Check the host").err())
                .hasLineCount(1)
                .doesNotContain(SECRET);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "postgress://app:s3cr3t-pass@db/shop sqlite:x",
                "a b postgres://app:s3cr3t-pass@db/shop",
                "a b --pasword=s3cr3t-pass",
                "a b --password s3cr3t-pass",
                "postgres://app:s3cr3t-pass/shop b",
                "app:s3cr3t-pass@db/shop b",
                "a b --threads postgres://app:s3cr3t-pass@db"
            })
    void aMistypedCommandDoesNotRepeatItsPassword(String line) {
        assertThat(sync((Object[]) line.split(" ")).exits(2).err()).doesNotContain(SECRET);
    }

    @Test
    void noPasswordIsShownOrStored() {
        ScratchDatabase source =
                ScratchDatabase.postgres().execute("CREATE TABLE items AS SELECT 'x' AS n UNION SELECT '1'");
        ScratchDatabase target = ScratchDatabase.postgres();
        Result result = sync(source, target, "--type", "n=int32").exits(3);
        String everything = result + " " + run("status", target) + run("rejects", "list", target)
                + target.rows("SELECT * FROM _millrace_state, _millrace_rejects");
        assertThat(everything)
                .contains("postgres://")
                .doesNotContain(source.endpoint().replaceFirst(".*:(.*)@.*", "$1"));
    }

    @Test
    void mistakesAreNamedWithTheNearestValidSpellingAndTouchNothing() {
        ScratchDatabase source = ScratchDatabase.postgres().execute("CREATE TABLE items (id int, card text)");
        String target = "sqlite:" + folder.resolve("never.db");
        sync(source, target, "--table", "itemz").exits(1).says("no table itemz", "Did you mean items?");
        sync(source, target, "--table", "x*").exits(1).says("no table x*");
        sync(source, target, "--exclude-columns", "cards").exits(2).says("Did you mean card?");
        sync(source, target, "--tabel", "items").exits(2).says("Did you mean --table?");
        sync(source, target, "--to", "busy-timout=1").exits(2).says("Did you mean busy-timeout?");
        sync(source, target, "--type", "id=integr").exits(2).says("no type integr");
        sync(source, target, "--where", "nope = 1").exits(1).says("\"nope\" does not exist");
        sync(source, target, "--query", "SELECT 1 AS n").exits(2).says("--into");
        sync(source, source).exits(2).says("onto itself");
        sync("sqlite:" + folder.resolve("absent.db"), target).exits(1).says("absent.db");
        sync(file("empty.csv"), target).exits(1).says("empty.csv");
        run("synk").exits(2).says("Did you mean sync?");
        assertThat(folder).isDirectoryNotContaining("glob:**.db");
    }

    @Test
    void aQueryCannotWriteToTheSource() {
        ScratchDatabase source = ScratchDatabase.postgres().execute("CREATE SEQUENCE numbers");
        sync(source, database(Engine.SQLITE), "--query", "SELECT nextval('numbers')", "--into", "n")
                .exits(1)
                .says("read-only");
    }

    @Test
    void aMissingPrivilegeOrAHiddenRowIsAnErrorAndLeavesTheTargetAlone() {
        String role = "role_" + UUID.randomUUID().toString().substring(0, 8);
        ScratchDatabase database = ScratchDatabase.postgres()
                .execute("CREATE ROLE " + role + " LOGIN PASSWORD 'p'; CREATE TABLE items AS SELECT 1 AS id");
        String limited = database.endpoint().replaceFirst("//.*@", "//" + role + ":p@");
        ScratchDatabase copy = database(Engine.SQLITE);
        sync(limited, copy).exits(1).says("permission denied for table items", "Grant");
        sync(file("more.csv", "id", "1"), limited).exits(1).says("permission denied for schema public");
        database.execute("GRANT SELECT ON items TO " + role);
        sync(limited, copy).exits(0);
        database.execute("ALTER TABLE items ENABLE ROW LEVEL SECURITY");
        sync(limited, copy).exits(1).says("row-level security", "BYPASSRLS");
        assertThat(copy.rows("SELECT * FROM items")).containsExactly("1");

        sync(folder.resolve("more.csv"), database).exits(0);
        database.execute(
                "GRANT SELECT ON ALL TABLES IN SCHEMA public TO " + role + "; CREATE SCHEMA own AUTHORIZATION " + role);
        sync(folder.resolve("more.csv"), limited, "--schema", "own").counts(1, 1, 0, 0, 0);
        assertThat(run("status", limited).exits(0).out()).contains("own.more");
    }

    @Test
    void stateInANewerFormatIsRefused() {
        ScratchDatabase target = database(Engine.SQLITE);
        Path items = file("items.csv", "id", "1");
        sync(items, target).exits(0);
        target.execute("UPDATE _millrace_state SET format = 99");
        sync(items, target).exits(1).says("newer Millrace");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite:%s/full.db", "%s/full.csv"})
    void aFullDiskIsOneMessageAndLeavesTheTargetAsItWas(String form) throws Exception {
        String target = form.replace("%s", folder.toString());
        sync(file("items.csv", "id,name", "1,kept"), target).exits(0);
        Path large = file("items.csv", "id,name", 300_000, id -> id + "," + "x".repeat(50));
        // A limit on the size of files fails writes as a full disk does, and needs no privileges.
        Child child = Child.start(
                folder, List.of("bash", "-c", "ulimit -f 8000; exec \"$@\"", "-"), List.of(), "sync", large, target);
        assertThat(child.finish().exits(1).err()).hasLineCount(1).containsPattern("disk|too large");
        assertThat(run("preview", target).out().replaceFirst("\nRead with: .*\n", ""))
                .hasLineCount(3)
                .contains("kept");
        sync(large, target).exits(0);
    }

    @Test
    void manyThreadsLoadRecordsNearTheLimitWithinASmallHeap() throws Exception {
        String large = "x".repeat(15 << 20);
        Path items = file("items.csv", "id,name", 12, id -> id + "," + large);

        Child.start(
                        folder,
                        List.of(),
                        List.of("-Xmx256m"),
                        "sync",
                        items,
                        database(Engine.SQLITE),
                        "--threads",
                        8,
                        "--json")
                .finish()
                .counts(12, 12, 0, 0, 0);
    }

    @Test
    void anUnclosedQuoteInALargeFileIsRefusedWithinASmallHeap() throws Exception {
        Path items = file("items.csv", "id,name", 1_500_000, id -> id + (id == 5 ? ",\"" : ",") + "x".repeat(80));
        Child child = Child.start(folder, List.of(), List.of("-Xmx96m"), "sync", items, database(Engine.SQLITE));
        assertThat(child.finish().exits(1).err()).hasLineCount(1).contains("line 6", "quote");
    }
}
