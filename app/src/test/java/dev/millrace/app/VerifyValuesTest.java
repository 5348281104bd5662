package dev.millrace.app;

import dev.millrace.testkit.scratch.ScratchDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VerifyValuesTest extends ComparingTest {
    private static final String EVERY_TYPE = """
            CREATE TYPE mood AS ENUM ('sad', 'glad');
            CREATE TABLE t (id int PRIMARY KEY, flag boolean, small smallint, large bigint, single real, wide float8,
                price numeric(10,2), free numeric, exact numeric(50,20), code char(4), words text, bytes bytea, day date,
                clock time, wall timestamp, moment timestamptz, token uuid, written json, parsed jsonb, list int[], feeling mood);
            INSERT INTO t VALUES
                (1, true, -32768, 9223372036854775807, 0.1, 0.30000000000000004, 1.5, 1.10, 12345678901234567890123.00000000000000000001,
                    'ab', E' a,"b"\\r\\nżółć 🙂 ', '\\x00ff', '1900-01-01', '23:59:59.999999', '2023-03-12 02:30:00',
                    '2023-11-05 06:30:00.5+00', 'ffeeddcc-bbaa-9988-7766-554433221100', E'{"b": 1.0,\\n "a": [null]}', '{"b": 1.0, "a": "é"}', '{1,NULL}', 'sad'),
                (2, false, 0, 0, '-0', '-0', 0, 100, 0, '', '', '', '2024-02-29', '00:00', '2000-01-01', '2000-01-01 00:00+00',
                    '00000000-0000-0000-0000-000000000000', '"text"', '1', '{}', 'glad'),
                (3, true, 1, 1, 3e30, 1e30, -0.01, 0.001, 1, '007', '1,5', '\\x30', '2024-01-01', '12:00', '2000-01-01', '2000-01-01 00:00+00',
                    '00000000-0000-0000-0000-000000000001', '[]', '"1"', '{}', 'glad');
            INSERT INTO t (id) VALUES (4)""";

    @OnEachEngine
    void everyTypeVerifiesAfterEachHopAroundTheEngines(Engine first) {
        ScratchDatabase origin = database(Engine.POSTGRES).execute(EVERY_TYPE);
        ScratchDatabase middle = copy(origin, first);
        equal(origin, middle);
        for (Engine second : Engine.values()) {
            ScratchDatabase last = copy(middle, second);
            equal(middle, last);
            equal(middle, last, "--server-hashes", "always");
        }
    }

    @OnEachEngine
    void aChangeToAnyOneColumnIsFound(Engine engine) {
        ScratchDatabase source = database(Engine.POSTGRES).execute(EVERY_TYPE);
        ScratchDatabase target = copy(source, engine);
        for (String column : source.rows(
                "SELECT column_name FROM information_schema.columns WHERE table_name = 't' AND column_name <> 'id'")) {
            source.execute("UPDATE t SET %1$s = (SELECT %1$s FROM t WHERE id = 3 - 1) WHERE id = 1".formatted(column));

            shows(
                    finds("1 differing", source, target, "--columns", "id," + column, "--server-hashes", "always"),
                    "'columns':{'" + column + "':1}");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"t.csv", "t.tsv.gz", "t.json", "t.jsonl", "t.parquet", "t.xlsx"})
    void everyTypeVerifiesInAFileAndOutOfIt(String name) {
        ScratchDatabase source = database(Engine.POSTGRES).execute(EVERY_TYPE);
        Path file = folder.resolve(name);
        sync(source, file).exits(0);
        equal(source, file);
        for (Engine engine : Engine.values()) {
            equal(file, copy(file, engine));
        }
        for (String other : List.of("u.csv", "u.jsonl", "u.parquet", "u.xlsx")) {
            sync(file, folder.resolve(other)).exits(0);
            equal(file, folder.resolve(other));
        }

        source.execute("UPDATE t SET words = NULL WHERE id = 2; UPDATE t SET exact = exact + 1e-20 WHERE id = 1");

        shows(finds("2 differing", source, file), "'columns':{'exact':1,'words':1}");
    }

    @ParameterizedTest(name = "{0} {1} against {3} {4} in {2}: {5}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            numeric     | 1.5                      | POSTGRES | numeric(9,2)  | 1.50                   | equal
            numeric     | 1.5                      | POSTGRES | numeric       | 1.50                   | differing
            numeric     | 1.500                    | MARIADB  | decimal(9,2)  | 1.50                   | equal
            numeric     | 100                      | POSTGRES | numeric(9,0)  | 1                      | differing
            numeric     | 1.505                    | POSTGRES | numeric(9,2)  | 1.51                   | rejected
            numeric     | 1.50                     | SQLITE   | NUMERIC       | 1.5                    | equal
            numeric     | 10.0                     | SQLITE   | NUMERIC       | 1                      | differing
            numeric     | 1.50                     | SQLITE   | TEXT          | '1.5'                  | differing
            numeric     | 7.0                      | POSTGRES | int           | 7                      | equal
            float8      | '-0'                     | SQLITE   | REAL          | 0                      | equal
            float8      | '-0'                     | POSTGRES | float8        | 0                      | differing
            float8      | 'NaN'                    | SQLITE   | REAL          | 'NaN'                  | equal
            float8      | 'NaN'                    | SQLITE   | REAL          | NULL                   | differing
            real        | 0.1                      | POSTGRES | float8        | 0.1                    | equal
            float8      | 0.30000000000000004      | POSTGRES | real          | 0.3                    | rejected
            text        | 'ab'                     | POSTGRES | char(4)       | 'ab'                   | equal
            text        | 'ab'                     | POSTGRES | char(4)       | ' ab'                  | differing
            text        | 'ab'                     | POSTGRES | varchar(4)    | 'ab '                  | differing
            text        | 'ab '                    | MARIADB  | char(4)       | 'ab'                   | equal
            text        | 'ab '                    | MARIADB  | varchar(4)    | 'ab'                   | differing
            text        | 'ab '                    | SQLITE   | CHAR(4)       | 'ab'                   | differing
            text        | ''                       | POSTGRES | char(4)       | NULL                   | differing
            text        | NULL                     | MARIADB  | text          | ''                     | differing
            int         | NULL                     | SQLITE   | INTEGER       | ''                     | differing
            text        | 'a'                      | SQLITE   | TEXT          | x'61'                  | differing
            int         | 1                        | SQLITE   | INTEGER       | 1.5                    | differing
            boolean     | true                     | SQLITE   | INTEGER       | 1                      | equal
            boolean     | true                     | MARIADB  | tinyint(1)    | 5                      | differing
            timestamp   | '2024-01-02 03:04:05'    | SQLITE   | DATETIME      | '2024-01-02T03:04:05.000' | equal
            timestamp   | '2024-01-02 03:04:05.1'  | MARIADB  | datetime      | '2024-01-02 03:04:05'  | rejected
            date        | NULL                     | MARIADB  | date          | '0000-00-00'           | differing
            timestamptz | '2024-01-02 03:00+01'    | POSTGRES | timestamptz   | '2024-01-02 02:00+00'  | equal
            json        | '{"b":1e2,"a":"\\u00e9"}' | POSTGRES | jsonb         | '{"a": "é", "b": 100}' | equal
            json        | '{"a":1,"a":2}'          | POSTGRES | jsonb         | '{"a": 2}'             | equal
            json        | '{"a":[1,2]}'            | POSTGRES | jsonb         | '{"a": [2, 1]}'        | differing
            json        | '[0.10000000000000000001]' | POSTGRES | jsonb       | '[0.1]'                | differing
            json        | 'null'                   | POSTGRES | jsonb         | NULL                   | differing
            json        | '{"a":1}'                | POSTGRES | json          | '{"a": 1}'             | differing
            jsonb       | '{"a":1}'                | SQLITE   | TEXT          | '{"a":1}'              | differing
            text        | '{1, 2}'                 | POSTGRES | int[]         | '{1,2}'                | equal
            text        | '24 hours'               | POSTGRES | interval      | '1 day'                | differing
            text        | '10.0.0.1/32'            | POSTGRES | inet          | '10.0.0.1'             | equal
            text        | 'nowhere'                | POSTGRES | inet          | NULL                   | rejected
            text        | '{1.5}'                  | POSTGRES | numeric(5,2)[] | '{1.50}'              | equal
            text        | '{1.555}'                | POSTGRES | numeric(5,2)[] | '{1.56}'              | rejected
            text        | '101'                    | POSTGRES | bit(2)        | '10'                   | rejected
            text        | '1 year 2 mons'          | POSTGRES | interval year | '1 year'               | rejected
            """)
    void comparesByValueInTheTargetsType(
            String from, String value, Engine engine, String to, String stored, String verdict) {
        String table = "CREATE TABLE t (id int PRIMARY KEY, v %s); INSERT INTO t VALUES (1, %s), (2, NULL)";
        ScratchDatabase source = database(Engine.POSTGRES).execute(table.formatted(from, value));
        ScratchDatabase target = database(engine).execute(table.formatted(to, stored));

        finds(verdict.equals("equal") ? "" : "1 " + verdict, source, target, "--server-hashes", "always");
    }

    @Test
    void betweenSqliteFilesTheStorageClassCounts() {
        String table =
                "CREATE TABLE t (id INTEGER PRIMARY KEY, v); INSERT INTO t VALUES (1, 1), (2, 'a'), (3, %s), (4, %s)";

        finds(
                "2 differing",
                database(Engine.SQLITE).execute(table.formatted("1", "'a'")),
                database(Engine.SQLITE).execute(table.formatted("'1'", "x'61'")));
    }

    @Test
    void timesInsideNativeValuesAreEqualBetweenServersInDifferentZones() {
        ScratchDatabase source = database(Engine.POSTGRES).execute("""
                CREATE TABLE t (id int PRIMARY KEY, during tstzrange); INSERT INTO t VALUES (1, '[2024-01-01 00:00+00,)')""");
        ScratchDatabase target = copy(source, Engine.POSTGRES);
        target.execute(
                "ALTER DATABASE " + target.row("SELECT current_database()") + " SET TimeZone = 'Asia/Kathmandu'");
        equal(source, target, "--server-hashes", "always");

        target.execute("UPDATE t SET during = '[2024-01-01 00:00+05:45,)'");

        finds("1 differing", source, target);
    }

    @Test
    void aNulThatTheTargetCannotHoldIsARejectAndAGuessThatFailsIsMadeAgain() {
        ScratchDatabase source = database(Engine.SQLITE).execute("""
                CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER, v TEXT);
                INSERT INTO t VALUES (1, 1, ''), (2, 2, 'a' || char(0)), (3, 'three', 'b')""");
        ScratchDatabase target = database(Engine.POSTGRES);
        sync(source, target).exits(3);

        shows(finds("1 rejected", source, target), "'key':{'id':'2'}", "NUL character");
    }

    @Test
    void readsAFileTargetWithTheOptionsThatWroteIt() throws IOException {
        ScratchDatabase source = letters(Engine.SQLITE)
                .execute("INSERT INTO t VALUES (4, NULL), (5, 'NA'); CREATE TABLE \"no rows\" (n int)");
        String target = folder.resolve("out") + "/";
        sync(source, target, "--to", "delimiter=;", "--to", "null=NA").exits(0);
        sync(source, target, "--to", "format=jsonl", "--name", "second").exits(0);
        equal(source, target, "--to", "delimiter=;", "--to", "null=NA");
        equal(source, target, "--to", "format=jsonl");

        Files.writeString(folder.resolve("out/t.csv"), "id;name\n1;a\n1;a\n2;B\n4;NA\n5;NA\n6;x;y\n");

        finds("1 missing, 2 extra, 2 differing", source, target, "--to", "delimiter=;", "--to", "null=NA");
    }

    @Test
    void anEmptyStringInAFileIsNotNullWhateverTheColumnsType() {
        ScratchDatabase source = database(Engine.POSTGRES)
                .execute("CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t VALUES (1, NULL), (2, 2)");

        equal(source, file("good.csv", "id,n", "1,", "2,2"));
        finds("1 differing", source, file("bad.csv", "id,n", "1,\"\"", "2,2"));
    }
}
