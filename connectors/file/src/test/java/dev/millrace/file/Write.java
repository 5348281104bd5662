package dev.millrace.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.sdk.batch.Batch;
import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.connector.Options;
import dev.millrace.sdk.error.MillraceException;
import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.schema.DataType;
import dev.millrace.sdk.schema.Table;
import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.schema.Typing;
import dev.millrace.sdk.state.Checkpoint;
import dev.millrace.sdk.state.Claim;
import dev.millrace.sdk.state.Counts;
import dev.millrace.sdk.state.Deletes;
import dev.millrace.sdk.state.Mode;
import dev.millrace.sdk.state.Published;
import dev.millrace.sdk.structure.Structure;
import dev.millrace.sdk.target.ExistingTable;
import dev.millrace.sdk.target.Load;
import dev.millrace.sdk.target.LoadRequest;
import dev.millrace.sdk.target.Outcome;
import dev.millrace.sdk.target.Publication;
import dev.millrace.sdk.target.RepeatedKeys;
import dev.millrace.sdk.target.Staged;
import dev.millrace.sdk.target.Target;
import dev.millrace.sdk.target.Writer;
import dev.millrace.sdk.text.TextCodec;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One load into a file target, driven as the engine would. */
final class Write {
    final Target target;
    final Load load;

    private final Claim claim;
    private final Table table;
    private final Mode mode;
    private long rows;

    Write(String endpoint, MemoryState state, String flow, Table shape, Mode mode, Map<String, String> options) {
        this.mode = mode;
        target = open(endpoint, state, options);
        table = new Table(target.onlyTable().orElse(shape.name()), shape.columns());
        ExistingTable existing = target.inspect(table.name()).orElse(null);
        claim = target.state().claim(flow, table.name(), UUID.randomUUID().toString(), false);
        load = target.begin(new LoadRequest(
                claim,
                table,
                Structure.NONE,
                existing,
                Set.of(),
                Set.of(),
                mode,
                null,
                true,
                RepeatedKeys.SUPERSEDED,
                true,
                false,
                false,
                false,
                null,
                10,
                null,
                Deletes.HARD,
                null,
                false));
    }

    Write(Path file, MemoryState state, Table shape, Mode mode) {
        this(file.toString(), state, "flow", shape, mode, Map.of());
    }

    static Target open(String endpoint, MemoryState state, Map<String, String> options) {
        FileConnector connector = new FileConnector();
        return connector.openTarget(
                new Endpoint(endpoint), new Options("the target", connector.targetOptions(), options), state);
    }

    /** A table whose columns c0, c1 and so on have these types. */
    static Table typed(String... types) {
        return new Table(
                TableName.of("data"),
                IntStream.range(0, types.length)
                        .mapToObj(index -> new Column(
                                "c" + index, DataType.parse(types[index]).orElseThrow(), Typing.DECLARED))
                        .toList());
    }

    static Table texts(String... names) {
        return new Table(
                TableName.of("data"),
                Stream.of(names)
                        .map(name -> new Column(name, DataType.TEXT, Typing.DECLARED))
                        .toList());
    }

    Batch batch(List<String> values) {
        Batch batch = Batch.of(table.types());
        for (int column = 0; column < values.size(); column++) {
            if (values.get(column) == null) {
                batch.column(column).addNull();
            } else {
                byte[] text = values.get(column).getBytes(UTF_8);
                assertThat(TextCodec.of(table.types().get(column)).parse(text, 0, text.length, batch.column(column)))
                        .isNull();
            }
        }
        batch.endRow(0);
        return batch;
    }

    Write add(String... values) {
        return addAll(List.of(Arrays.asList(values)));
    }

    Write addAll(List<List<String>> all) {
        try (Writer writer = load.writer()) {
            for (List<String> values : all) {
                Batch batch = batch(values);
                assertThat(writer.write(load.encode(batch), batch)).isEmpty();
                rows++;
            }
            writer.commit(List.of());
        }
        return this;
    }

    Publication stage() {
        return target.publish(List.of(new Staged(load, rows, 0, true)));
    }

    Outcome commit(Publication publication) {
        Outcome outcome = publication.outcomes().get(0);
        Published published = new Published(
                claim.run(), "source", "", mode, outcome.identity(), true, "", Instant.EPOCH, Counts.NONE);
        publication.commit(
                List.of(new Checkpoint(claim, published, List.of(), false, Set.of(), mode == Mode.MIRROR, null, null)));
        return outcome;
    }

    Outcome publish() {
        try (Publication publication = stage()) {
            return commit(publication);
        } catch (MillraceException failure) {
            load.abandon(true);
            throw failure;
        }
    }
}
