package dev.millrace.file;

import dev.millrace.file.disk.Locations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Replays the fuzzer's seeds, and the inputs that it has found faults with. */
class FuzzTest {
    static List<Path> inputs() {
        return Locations.list(Path.of("src/test/resources/fuzz"), "*").stream()
                .flatMap(format -> Locations.list(format, "*").stream())
                .sorted()
                .toList();
    }

    @ParameterizedTest
    @MethodSource("inputs")
    void anInputIsReadAlikeHoweverItIsCutOrIsRefusedWithAMessage(Path input, @TempDir Path folder) throws IOException {
        Fuzz.check(input.getParent().getFileName().toString(), Files.readAllBytes(input), folder);
    }
}
