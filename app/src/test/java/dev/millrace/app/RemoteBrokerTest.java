package dev.millrace.app;

import dev.millrace.testkit.scratch.ScratchServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** The base of tests on a broker that they start, and may crash. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class RemoteBrokerTest extends BrokerTest {
    private final String product;
    ScratchServer server;
    Path certificates;

    RemoteBrokerTest(String product) {
        this.product = product;
    }

    @BeforeAll
    void start(@TempDir Path shared) {
        certificates = shared;
        server = ScratchServer.broker(product, certificates);
    }

    @AfterAll
    void stop() throws IOException {
        server.close();
    }

    @Override
    String newQueue() {
        return server.address() + "#q" + UUID.randomUUID();
    }

    @Override
    void crash() {
        server.crash();
    }
}
