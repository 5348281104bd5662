package dev.millrace.engine.harvest.out;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.millrace.engine.disk.Replacement;
import dev.millrace.engine.harvest.fetch.Level;
import dev.millrace.engine.harvest.notation.Format;
import dev.millrace.engine.harvest.notation.Stencil;
import dev.millrace.engine.harvest.notation.Xsd;
import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.internal.Digests;
import dev.millrace.sdk.text.TextCodec;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** A file for each document, named by its key or else by its number. They are moved into the folder once all are written. */
public record FileEach(Path folder, Format format) implements Destination {
    private static final int LONGEST_NAME = 200;

    @Override
    public boolean canStartAgain() {
        return true;
    }

    @Override
    public Draft begin(String model, Level root) {
        try {
            return new Writing(model, root);
        } catch (IOException failure) {
            throw Replacement.failed(folder, failure);
        }
    }

    private interface Step {
        void take() throws IOException;
    }

    private void attempt(Step step) {
        try {
            step.take();
        } catch (IOException failure) {
            throw Replacement.failed(folder, failure);
        }
    }

    private final class Writing implements Draft {
        private final Path drafts;
        private final Path xsd;
        private final Stencil stencil;
        private OutputStream out = OutputStream.nullOutputStream();
        private long count;

        Writing(String model, Level root) throws IOException {
            xsd = Path.of(OneFile.escape(model) + ".xsd");
            stencil = Stencil.of(root, format, OneFile.attributes(xsd));
            drafts = Files.createDirectories(Replacement.hiddenIn(folder));
        }

        @Override
        public Stencil stencil() {
            return stencil;
        }

        @Override
        public void begin(Batch batch, int row) {
            String name = nameOf(batch, row) + "." + format;
            attempt(() -> {
                try {
                    out = new BufferedOutputStream(
                            Files.newOutputStream(drafts.resolve(name), StandardOpenOption.CREATE_NEW));
                } catch (FileAlreadyExistsException taken) {
                    throw stencil.level()
                            .branch()
                            .mistake("Two of its rows would be written to " + name + ". Give it a key that is unique.");
                }
                Replacement.keepAccess(folder.resolve(name), drafts.resolve(name));
                out.write((format == Format.XML ? OneFile.DECLARATION : "").getBytes(UTF_8));
            });
        }

        @Override
        public void write(byte[] bytes, int from, int to) {
            attempt(() -> out.write(bytes, from, to - from));
        }

        @Override
        public void end() {
            count++;
            attempt(() -> {
                out.write('\n');
                out.close();
            });
        }

        @Override
        public long publish() {
            attempt(() -> {
                if (format == Format.XML) {
                    Replacement.write(folder.resolve(xsd), Xsd.of(stencil.level(), null));
                }
                try (DirectoryStream<Path> all = Files.newDirectoryStream(drafts)) {
                    for (Path draft : all) {
                        Files.move(draft, folder.resolve(draft.getFileName()), StandardCopyOption.ATOMIC_MOVE);
                    }
                }
            });
            return count;
        }

        @Override
        public void close() {
            attempt(() -> {
                try (OutputStream last = out;
                        DirectoryStream<Path> all = Files.newDirectoryStream(drafts)) {
                    for (Path draft : all) {
                        Files.delete(draft);
                    }
                }
                Files.delete(drafts);
            });
        }

        /** No value can leave the folder or hide its file, and a long one ends in its digest. */
        private String nameOf(Batch batch, int row) {
            List<Level.Leaf> key = stencil.level().key();
            String name = key.isEmpty()
                    ? Long.toString(count + 1)
                    : key.stream()
                            .map(part -> TextCodec.text(batch.column(part.column()), row))
                            .map(text -> text == null ? "%null" : text.isEmpty() ? "%empty" : OneFile.escape(text))
                            .collect(joining(","))
                            .replaceFirst("^\\.", "%2E");
            return name.length() <= LONGEST_NAME
                    ? name
                    : name.substring(0, LONGEST_NAME / 2) + "~" + Digests.nameFor(name);
        }
    }
}
