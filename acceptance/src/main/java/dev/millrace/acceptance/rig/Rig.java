package dev.millrace.acceptance.rig;

import dev.millrace.testkit.scratch.ScratchServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.h2.tools.Server;
import org.jspecify.annotations.Nullable;

/** What outlasts a round: the launcher, two disks, and servers that start when they are first needed. */
public final class Rig implements AutoCloseable {
    private final Path launcher;
    private final Path folder;
    private final Disk localDisk;
    private final Disk serversDisk;
    private final Map<String, ScratchServer> servers = new HashMap<>();
    private @Nullable Server h2;

    /** Takes a folder for transcripts, which is never filled. */
    public Rig(Path launcher, Path folder) throws IOException {
        this.launcher = launcher.toAbsolutePath();
        this.folder = Files.createDirectories(folder.toAbsolutePath());
        localDisk = new Disk(256, this.folder.resolve("local"));
        serversDisk = new Disk(1024, this.folder.resolve("servers"));
    }

    Path launcher() {
        return launcher;
    }

    public Path folder() {
        return folder;
    }

    /** Where Millrace's own files are. */
    public Disk localDisk() {
        return localDisk;
    }

    /** Where the databases' files are. */
    public Disk serversDisk() {
        return serversDisk;
    }

    /** Those of {@code postgres} and {@code mariadb} that have been started. */
    public List<ScratchServer> databaseServers() {
        return Stream.of("postgres", "mariadb")
                .flatMap(name -> Stream.ofNullable(servers.get(name)))
                .toList();
    }

    ScratchServer server(String product) {
        return servers.computeIfAbsent(product, name -> switch (name) {
            case "postgres" -> ScratchServer.in(serversDisk.folder(), name, "min_wal_size=32MB", "max_wal_size=64MB");
            case "mariadb" -> ScratchServer.in(serversDisk.folder(), name, "--innodb-log-file-size=32M");
            case "flink" -> ScratchServer.flink(3);
            default -> ScratchServer.broker(name, folder);
        });
    }

    /** It stands for the databases that only {@code jdbc:} reaches, and runs in this process. */
    URI h2() {
        if (h2 == null) {
            try {
                System.setProperty("h2.bindAddress", "127.0.0.1");
                h2 = Server.createTcpServer("-tcpPort", "0", "-tcpDaemon", "-ifNotExists")
                        .start();
            } catch (SQLException failure) {
                throw new IllegalStateException(failure);
            }
        }
        return URI.create("tcp://127.0.0.1:" + h2.getPort() + "/");
    }

    @Override
    public void close() throws IOException {
        if (h2 != null) {
            h2.stop();
        }
        for (ScratchServer server : servers.values()) {
            server.close();
        }
        localDisk.close();
        serversDisk.close();
    }
}
