package dev.millrace.file.parse;

import dev.millrace.sdk.parser.Chunker;
import dev.millrace.sdk.parser.Content;
import dev.millrace.sdk.parser.Input;
import dev.millrace.sdk.parser.InputState;
import dev.millrace.sdk.parser.Parser;
import dev.millrace.sdk.parser.ParserFactory;
import dev.millrace.sdk.parser.Worker;
import java.io.Serializable;
import java.util.Optional;

/** Prepares, runs and destroys a factory's workers in this process. */
public record LocalPlan<C extends Serializable>(ParserFactory<C> factory, C context, Outline outline, Workers workers)
        implements Plan {
    @Override
    public void parse(Content content, Piece piece, int step, Collector output) {
        boolean indexed = factory.nature() == ParserFactory.Nature.INDEXED;
        Input input = indexed
                ? new Input(content, 0, 0, InputState.END_OF_FILE, step, output::flush)
                : new Input(content, piece.from(), piece.to(), piece.ending(), step, output::flush);
        output.borrowFrom(input);
        Parser parser = factory.prepare(context, indexed ? (int) piece.from() : 0);
        workers.use(parser, outline.columns(), () -> {
            parser.setup(outline.columns(), output);
            Driver.parse(parser, input, output, indexed, workers::checkCancelled);
            return 0;
        });
    }

    @Override
    public long chunk(Content content, Piece piece, int step, long least) {
        return factory.prepareChunker(context)
                .map(chunker -> workers.use(chunker, outline.columns(), () -> {
                    chunker.setup(outline.columns());
                    return Driver.chunk(chunker, window(content, piece, step), least, workers::checkCancelled);
                }))
                .orElse(Input.TO_THE_END);
    }

    @Override
    public long align(Content content, Piece piece, int step) {
        Optional<Chunker> chunker = outline.chunkerApportionable() && !outline.parserApportionable()
                ? factory.prepareChunker(context)
                : Optional.empty();
        Worker worker = chunker.isPresent() ? chunker.get() : factory.prepare(context);
        return workers.use(worker, outline.columns(), () -> {
            if (chunker.isPresent()) {
                chunker.get().setup(outline.columns());
            } else {
                ((Parser) worker).setup(outline.columns(), new Block(outline.names(), block -> {}, notice -> {}));
            }
            return Driver.align(worker, window(content, piece, step), workers::checkCancelled);
        });
    }

    private static Input window(Content content, Piece piece, int step) {
        return new Input(content, piece.from(), piece.to(), piece.ending(), step, () -> {});
    }
}
