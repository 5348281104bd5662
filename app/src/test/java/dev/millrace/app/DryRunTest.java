package dev.millrace.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.millrace.testkit.scratch.ScratchDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class DryRunTest extends CommandTest {
    private static final String FAMILY = """
            CREATE TABLE parent (id serial PRIMARY KEY, name varchar(9) NOT NULL UNIQUE DEFAULT 'x');
            CREATE TABLE child (id int PRIMARY KEY, parent int REFERENCES parent ON DELETE CASCADE); CREATE INDEX by_parent ON child (parent DESC);
            COMMENT ON TABLE child IS 'small'; CREATE VIEW both_of AS SELECT 1;""";

    @OnEachEngine
    void theStatementsShownMakeWhatARealRunMakes(Engine engine) throws IOException, SQLException {
        ScratchDatabase source = ScratchDatabase.postgres().execute(FAMILY + "ALTER SEQUENCE parent_id_seq RESTART 6");
        ScratchDatabase byHand = database(engine);
        List<String> statements = texts(sync(source, byHand, "--dry-run").exits(0), "statements");
        assertThat(everything(byHand)).isEmpty();
        for (String statement : statements) {
            runAsShown(byHand, statement);
        }
        ScratchDatabase real = database(engine);
        sync(source, real).exits(0);
        assertThat(definitions(byHand)).hasSizeGreaterThan(1).isEqualTo(definitions(real));
    }

    @OnEachEngine
    void thePlanTellsNewAlteredAndRefreshedTablesApart(Engine engine) {
        ScratchDatabase source = database(Engine.SQLITE)
                .execute("CREATE TABLE a (id INT PRIMARY KEY); CREATE TABLE b (n INT); INSERT INTO a VALUES (1), (2)");
        ScratchDatabase target = database(engine);
        sync(source, target).exits(0);
        source.execute(
                "ALTER TABLE b ADD more TEXT; CREATE TABLE c (n INT CHECK (n > 0)); CREATE VIEW v AS SELECT 1; INSERT INTO a VALUES (3)");
        List<String> state = target.rows("SELECT * FROM _millrace_state");

        assertThat(run("sync", source, target, "--dry-run").exits(0).out().replaceAll(" +", " "))
                .contains(
                        "a a refresh mirror id 3\n",
                        "b b alter mirror\n",
                        "c c create mirror\n",
                        "ADD COLUMN \"more\"",
                        "view: v",
                        "No problem was found.");
        assertThat(target.rows("SELECT * FROM _millrace_state")).isEqualTo(state);
        assertThat(target.tables()).containsExactly("a", "b");
        assertThat(target.rows("SELECT * FROM a")).hasSize(2);
    }

    @Test
    void noSchemaOrTypeIsMade() {
        ScratchDatabase source = ScratchDatabase.postgres()
                .execute("CREATE SCHEMA s; CREATE TYPE s.mood AS ENUM ('ok'); CREATE TABLE s.t (m s.mood)");
        ScratchDatabase target = ScratchDatabase.postgres();
        assertThat(run("sync", source, target, "--dry-run").exits(0).out())
                .containsOnlyOnce("CREATE SCHEMA")
                .contains("CREATE TYPE s.mood AS ENUM ('ok');");
        assertThat(target.rows("SELECT nspname FROM pg_namespace WHERE nspname = 's'"))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite:%s/new/shop.db", "%s/new/", "%s/new/out.parquet", "%s/out.csv"})
    void noFileOrFolderIsMade(String target) {
        Path input = file("in.csv", "id,name", "1,a");
        assertThat(run("sync", input, target.formatted(folder), "--dry-run")
                        .exits(0)
                        .out())
                .contains("create");
        assertThat(folder.toFile().list()).containsExactly("in.csv");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite:%s/sub/shop.db", "%s/sub/out.csv"})
    void aPathThatCannotBeWrittenIsForeseen(String target) {
        Path input = file("in.csv", "id,name", "1,a");
        run("sync", input, target.formatted(input), "--dry-run").exits(1).says("in.csv");
    }

    @OnEachEngine
    void everyProblemIsListedAndARealRunListsThoseOfItsPlan(Engine engine) throws IOException {
        ScratchDatabase source = ScratchDatabase.postgres().execute("""
                CREATE TABLE one (n int); CREATE TABLE two (n int); CREATE TABLE three (n text); CREATE TABLE four (n int, m int); CREATE TABLE five (n int)""");
        ScratchDatabase target = database(engine).execute("""
                CREATE TABLE one (n int); INSERT INTO one VALUES (1); CREATE VIEW two AS SELECT 1 AS n;
                CREATE TABLE three (n int NOT NULL, needed int NOT NULL, spare int NOT NULL DEFAULT 1)""");
        String[] planning = {
            "one already has rows", "two exists in the target but is not a table", "Two columns of four"
        };

        Result result = sync(source, target, "--rename", "m=n", "--dry-run")
                .exits(1)
                .says(planning)
                .says("Column needed of three is NOT NULL without a default");
        assertThat(texts(result, "problems")).hasSize(4);
        assertThat(texts(result, "warnings"))
                .hasSize(2)
                .allMatch(warning -> warning.startsWith("Column n of three is "));
        sync(source, target, "--rename", "m=n").exits(2).says(planning).says("3 problems");
        assertThat(target.tables()).containsExactly("one", "three");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRES", "MARIADB"})
    void missingPrivilegesAreForeseenAtBothEnds(Engine engine) {
        ScratchDatabase source =
                database(engine).execute("CREATE TABLE a (id int PRIMARY KEY); CREATE TABLE b (id int PRIMARY KEY)");
        ScratchDatabase target =
                database(engine).execute("CREATE TABLE a (id int PRIMARY KEY); INSERT INTO a VALUES (1)");
        assertThat(sync(Accounts.with(source, "INSERT"), target, "--dry-run")
                        .exits(1)
                        .err()
                        .lines())
                .hasSize(2)
                .allMatch(line -> line.contains("denied"));
        sync(source, Accounts.with(target, "SELECT, INSERT"), "--mode", "mirror", "--dry-run")
                .exits(1)
                .says("UPDATE, DELETE", "CREATE");
    }

    @Test
    void aMysqlUserWithJustThePrivilegesAskedForCanRun() {
        ScratchDatabase source = ScratchDatabase.postgres()
                .execute(FAMILY + "INSERT INTO parent VALUES (1); INSERT INTO child VALUES (1, 1)");
        String target =
                Accounts.with(ScratchDatabase.mariadb(), "SELECT, INSERT, UPDATE, DELETE, CREATE, DROP, INDEX, ALTER");
        sync(source, target, "--dry-run").exits(0);
        assertThat(sync(source, target).counts(2, 2, 0, 0, 0).out()).doesNotContain("refused");
        sync(source, target, "--dry-run").exits(1).says("lacks CREATE TEMPORARY TABLES on");
    }

    @Test
    void aReadOnlyServerIsForeseen() {
        ScratchDatabase target = ScratchDatabase.postgres();
        target.execute("ALTER DATABASE " + target.row("SELECT current_database()")
                + " SET default_transaction_read_only = on");
        sync(file("in.csv", "id", "1"), target, "--dry-run").exits(1).says("read-only");
    }

    private static List<String> texts(Result result, String field) throws IOException {
        List<String> texts = new ArrayList<>();
        try (JsonParser json = new JsonFactory().createParser(result.out())) {
            while (json.nextToken() != null) {
                if (json.currentToken() == JsonToken.VALUE_STRING
                        && field.equals(json.getParsingContext().getParent().getCurrentName())) {
                    texts.add(json.getText());
                }
            }
        }
        return texts;
    }

    /** Unlike the database's own method, this takes a statement that returns rows. */
    private static void runAsShown(ScratchDatabase database, String sql) throws SQLException {
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private static List<String> everything(ScratchDatabase database) {
        return database.rows(
                database.isPostgres()
                        ? "SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace"
                        : database.isMysql() ? "SHOW TABLES" : "SELECT name FROM sqlite_schema");
    }

    /** The tables' definitions, without the mark of the run that made them. */
    private static List<String> definitions(ScratchDatabase database) {
        Stream<String> queries = database.isPostgres()
                ? Stream.of(
                        "SELECT indexdef FROM pg_indexes WHERE tablename IN ('parent', 'child') ORDER BY 1",
                        "SELECT conname, pg_get_constraintdef(oid) FROM pg_constraint WHERE conname ~ '^(parent|child)' ORDER BY 1",
                        "SELECT column_name, data_type, is_nullable, column_default FROM information_schema.columns WHERE table_name IN ('parent', 'child') ORDER BY 1, 2",
                        "SELECT nextval('parent_id_seq'), obj_description('child'::regclass)")
                : database.isMysql()
                        ? Stream.of("SHOW CREATE TABLE parent", "SHOW CREATE TABLE child")
                        : Stream.of(
                                "SELECT sql FROM sqlite_schema WHERE tbl_name IN ('parent', 'child') ORDER BY name",
                                "SELECT * FROM sqlite_sequence WHERE name = 'parent'");
        return queries.flatMap(query -> database.rows(query).stream())
                .map(text -> text.replaceAll("millrace[ _]\\w+", ""))
                .toList();
    }
}
