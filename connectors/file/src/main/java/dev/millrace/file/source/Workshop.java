package dev.millrace.file.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.file.custom.Fence;
import dev.millrace.file.custom.Fenced;
import dev.millrace.file.custom.Unfenced;
import dev.millrace.file.decode.Decoded;
import dev.millrace.file.decode.Encoding;
import dev.millrace.file.decode.PageCache;
import dev.millrace.file.disk.Data;
import dev.millrace.file.disk.Spool;
import dev.millrace.file.format.Format;
import dev.millrace.file.parse.Document;
import dev.millrace.file.parse.FilePlanning;
import dev.millrace.file.parse.Grammar;
import dev.millrace.file.parse.LocalGrammar;
import dev.millrace.file.parse.ParsedFile;
import dev.millrace.file.parse.Sizes;
import dev.millrace.file.parse.Workers;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.code.Code;
import dev.millrace.sdk.parser.BadInputException;
import dev.millrace.sdk.parser.ParserFactory;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.text.Ascii;
import dev.millrace.sdk.text.Lines;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a source's files share: grammars, caches and processes. Threads may share it. */
final class Workshop implements AutoCloseable {
    private static final int LEAST_MEGABYTES = 16;
    private static final String[][] BINARY_FORMATS = {
        {"fd377a58", "xz"},
        {"425a68..314159", "bzip2"},
        {"1f8b", "gzip"},
        {"504b0304", "zip or xlsx"},
        {"d0cf11e0", "xls"},
        {"5041523115", "Parquet"},
        {"53514c69746520666f726d6174203300", "SQLite"}
    };

    private final SourceOptions options;
    private final Sizes sizes;
    private final Workers workers = new Workers();
    private final PageCache cache =
            new PageCache(Math.min(48 << 20, Runtime.getRuntime().maxMemory() / 8));
    private final Map<Format, Grammar> builtIn = new ConcurrentHashMap<>();
    private final Deque<Runnable> closers = new ConcurrentLinkedDeque<>();
    private volatile @Nullable Grammar custom;

    Workshop(SourceOptions options, Sizes sizes) {
        this.options = options;
        this.sizes = sizes;
    }

    SourceOptions options() {
        return options;
    }

    PageCache cache() {
        return cache;
    }

    Grammar grammar(SourceFile file) {
        Format format = file.format();
        return format == null
                ? custom()
                : builtIn.computeIfAbsent(format, unseen -> new LocalGrammar<>(format.factory(), workers));
    }

    private synchronized Grammar custom() {
        if (custom == null) {
            Options general = options.general();
            int megabytes = general.integer(SourceOptions.PARSER_MEMORY).orElseThrow();
            int seconds = general.integer(SourceOptions.PARSER_TIMEOUT).orElseThrow();
            if (megabytes < LEAST_MEGABYTES || seconds < 1) {
                throw new UsageException("The option parser-memory must be at least " + LEAST_MEGABYTES
                        + ", and parser-timeout at least 1.");
            }
            Code code = Code.of("parser", general.text(SourceOptions.PARSER).orElseThrow());
            if (general.flag(SourceOptions.FENCED).orElseThrow()) {
                Fenced fenced = new Fenced(code, new Fence(megabytes, Duration.ofSeconds(seconds)));
                closers.push(fenced::close);
                custom = fenced;
            } else {
                Unfenced unfenced = new Unfenced(code, workers);
                closers.push(unfenced::close);
                custom = unfenced;
            }
        }
        return requireNonNull(custom);
    }

    /** Plans a file for a target with these columns. */
    ParsedFile plan(SourceFile file, List<Column> target, Consumer<String> notices) {
        Grammar grammar = grammar(file);
        Grammar.Declaration format = grammar.declaration();
        Options parameters = options.parameters(format);
        Map<String, Options> perColumn = options.perColumn(format.columnParameters());
        try {
            return new ParsedFile(
                    document(file, grammar),
                    grammar,
                    content -> new FilePlanning(file.name(), parameters, perColumn, target, content, notices),
                    workers,
                    sizes,
                    notices);
        } catch (BadInputException flaw) {
            throw new MillraceException(file.name() + " " + flaw.getMessage(), flaw);
        }
    }

    private Document document(SourceFile file, Grammar grammar) {
        ParserFactory.Nature nature = grammar.declaration().nature();
        if (nature != ParserFactory.Nature.TEXT) {
            boolean jumps = nature == ParserFactory.Nature.INDEXED && file.data() instanceof Decoded;
            Data data = jumps ? spool(file) : file.data();
            return new Document(file.name(), data, data, nature, Encoding.PLAIN);
        }
        byte[] head = file.data().head(Finder.HEAD_BYTES);
        Optional<Charset> stated = options.encoding();
        Encoding encoding =
                Encoding.of(head, () -> stated.or(() -> grammar.encoding(head)).orElse(UTF_8));
        if (encoding.mark().length == 0 && file.format() != null) {
            requireText(head, encoding);
        }
        Data text = encoding.decode(file.data(), cache);
        return new Document(file.name(), encoding.isUtf8() ? text : file.data(), text, nature, encoding);
    }

    /** A decoder cannot go back, so a format that jumps about gets a copy. */
    private Data spool(SourceFile file) {
        Data.Pass pass = file.data().open();
        Spool spool = new Spool(file.name(), pass.stream(0));
        closers.push(spool::close);
        try (pass;
                Data.Pass copy = spool.open()) {
            copy.size();
        }
        return spool;
    }

    private static void requireText(byte[] head, Encoding encoding) {
        String hex = HexFormat.of().formatHex(head, 0, Math.min(head.length, 16));
        for (String[] format : BINARY_FORMATS) {
            if (hex.matches(format[0] + ".*")) {
                throw new BadInputException(
                        "holds " + format[1] + " data, not text. Give it the right extension, or unpack or export it.");
            }
        }
        // Values may hold any character, but a first line has no NUL outside of quotes.
        int end = Ascii.find(head, 0, Lines.nextBreak(head, 0, head.length), '"', '"');
        if (encoding.isUtf8() && Ascii.find(head, 0, end, 0, 0) < end) {
            throw new BadInputException(
                    "holds binary data, not text. If it is UTF-16 without a byte-order mark, say so: --from encoding=utf-16le.");
        }
    }

    void cancel() {
        workers.cancel();
        if (custom instanceof Fenced fenced) {
            fenced.close();
        }
    }

    @Override
    public void close() {
        cache.close();
        for (Runnable closer = closers.poll(); closer != null; closer = closers.poll()) {
            closer.run();
        }
    }
}
