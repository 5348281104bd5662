package dev.millrace.file.custom;

import dev.millrace.file.parse.Collector;
import dev.millrace.file.parse.Grammar;
import dev.millrace.file.parse.LocalGrammar;
import dev.millrace.file.parse.Outline;
import dev.millrace.file.parse.Piece;
import dev.millrace.file.parse.Plan;
import dev.millrace.file.parse.Workers;
import dev.millrace.sdk.internal.code.Code;
import dev.millrace.sdk.parser.Content;
import dev.millrace.sdk.parser.Planning;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.Optional;

/** Runs a user's parser in this process. */
public final class Unfenced implements Grammar, AutoCloseable {
    private final ParserCode loader;
    private final Grammar grammar;

    public Unfenced(Code code, Workers workers) {
        loader = new ParserCode(code);
        grammar = new LocalGrammar<>(loader.call("", loader::newFactory), workers);
    }

    @Override
    public Declaration declaration() {
        return loader.call("", grammar::declaration);
    }

    @Override
    public Optional<Charset> encoding(byte[] head) {
        return loader.call("", () -> grammar.encoding(head));
    }

    @Override
    public Plan plan(Planning planning) {
        String file = planning.name();
        Plan plan = loader.call(file, () -> grammar.plan(planning));
        return new Plan() {
            @Override
            public Outline outline() {
                return plan.outline();
            }

            @Override
            public void parse(Content content, Piece piece, int step, Collector output) {
                loader.call(file, () -> {
                    plan.parse(content, piece, step, output);
                    return 0;
                });
            }

            @Override
            public long chunk(Content content, Piece piece, int step, long least) {
                return loader.call(file, () -> plan.chunk(content, piece, step, least));
            }

            @Override
            public long align(Content content, Piece piece, int step) {
                return loader.call(file, () -> plan.align(content, piece, step));
            }
        };
    }

    @Override
    public void close() {
        try {
            loader.close();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
