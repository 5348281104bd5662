package dev.millrace.file.parse;

import dev.millrace.sdk.parser.BadInputException;
import dev.millrace.sdk.parser.ParserFactory;
import dev.millrace.sdk.parser.Planning;
import dev.millrace.sdk.schema.Column;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;

/** Runs a factory in this process. */
public record LocalGrammar<C extends Serializable>(ParserFactory<C> factory, Workers workers) implements Grammar {
    @Override
    public Declaration declaration() {
        return new Declaration(
                factory.nature(), List.copyOf(factory.parameters()), List.copyOf(factory.columnParameters()));
    }

    @Override
    public Optional<Charset> encoding(byte[] head) {
        return factory.encoding(head);
    }

    @Override
    public LocalPlan<C> plan(Planning planning) {
        C context = factory.plan(planning);
        List<Column> columns = List.copyOf(factory.columns(context, planning.target()));
        if (columns.stream().map(Column::name).distinct().count() < columns.size()) {
            throw new BadInputException("would have two columns of one name. Rename one.");
        }
        return new LocalPlan<>(
                factory,
                context,
                new Outline(
                        columns,
                        factory.layout(context),
                        factory.isParserApportionable(context),
                        factory.isChunkerApportionable(context)),
                workers);
    }
}
