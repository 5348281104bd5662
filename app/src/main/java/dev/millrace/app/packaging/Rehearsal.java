package dev.millrace.app.packaging;

import dev.millrace.app.cli.Millrace;
import dev.millrace.app.terminal.Terminal;
import dev.millrace.engine.open.Connectors;
import dev.millrace.sdk.connector.Connector;
import dev.millrace.sdk.internal.code.Jars;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/** Does small jobs in a scratch folder, so that the launcher can archive the classes that they load. */
public final class Rehearsal {
    private Rehearsal() {}

    /** Takes the scratch folder, the folder of jars, and SQLite's name for this platform. */
    public static void main(String[] arguments) throws IOException {
        Path folder = Path.of(arguments[0]);
        unpackSqlite(arguments[2], folder.resolve("ready"));
        rehearse(folder);
        for (Path jar : Jars.in(Path.of(arguments[1]))) {
            if (String.valueOf(jar.getFileName()).matches("(millrace|postgresql|mariadb)-.*")) {
                loadAll(jar);
            }
        }
    }

    /** Its driver would otherwise do that on every run. */
    private static void unpackSqlite(String platform, Path folder) throws IOException {
        String name = System.mapLibraryName("sqlitejdbc");
        try (InputStream library = Rehearsal.class.getResourceAsStream("/org/sqlite/native/" + platform + "/" + name)) {
            if (library != null) {
                Files.copy(library, folder.resolve(name));
            }
        }
    }

    /** For the classes that only a real server would call for. */
    private static void loadAll(Path file) throws IOException {
        try (JarFile jar = new JarFile(file.toFile())) {
            for (String entry : jar.stream()
                    .map(JarEntry::getName)
                    .filter(name -> name.matches("[\\w/$]+\\.class"))
                    .toList()) {
                try {
                    Class.forName(
                            entry.replace(".class", "").replace('/', '.'), false, Rehearsal.class.getClassLoader());
                } catch (ClassNotFoundException | LinkageError optional) {
                    // It is for a library that Millrace does without.
                }
            }
        }
    }

    private static void rehearse(Path folder) throws IOException {
        String file = Files.writeString(folder.resolve("rows.csv"), """
                id,price,day,moment,flag,name
                1,1.50,2026-01-31,2026-01-31 10:00:00,true,"a, b"
                2,ragged
                """).toString();
        String database = "sqlite:" + folder.resolve("rows.db");
        Terminal silent = new Terminal(OutputStream.nullOutputStream(), new StringWriter(), 0);
        for (int pass = 0; pass < 2; pass++) {
            Millrace.execute(silent, "sync", file, database, "--key", "id");
            Millrace.execute(
                    silent, "sync", database, folder.resolve("copy.csv").toString(), "--json");
        }
        for (String name : List.of("rows.jsonl.gz", "rows.json.zst", "rows.parquet", "rows.xlsx")) {
            Millrace.execute(silent, "sync", database, folder.resolve(name).toString());
            Millrace.execute(silent, "preview", folder.resolve(name).toString());
        }
        Millrace.execute(silent, "preview", file);
        Millrace.execute(silent, "verify", file, database, "--key", "id");
        Millrace.execute(silent, "status", database);
        String copy = "sqlite:" + folder.resolve("copy.db");
        for (int id = 3; id < 5; id++) {
            Millrace.execute(silent, "sync", database, copy, "--changes", "triggers");
            Millrace.execute(
                    silent,
                    "sync",
                    Files.writeString(folder.resolve("more.csv"), "id\n" + id + "\n")
                            .toString(),
                    database,
                    "--into",
                    "rows",
                    "--mode",
                    "merge");
        }
        Path model = Files.writeString(folder.resolve("model.yaml"), """
                root:
                  source: sqlite:rows.db
                  table: rows
                  children: [{name: same, table: rows, relation: {id: id}}]
                """);
        Millrace.execute(
                silent,
                "harvest",
                model.toString(),
                "--out",
                folder.resolve("documents.xml").toString());
        Millrace.execute(
                silent,
                "sync",
                "harvest:" + model,
                folder.resolve("documents.jsonl").toString());
        Connectors.installed().all().forEach(Connector::preload);
    }
}
