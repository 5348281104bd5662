package dev.millrace.engine.run;

import dev.millrace.engine.flow.Flow;
import dev.millrace.engine.flow.Mapping;
import dev.millrace.engine.plan.TablePlan;
import dev.millrace.sdk.connector.Watch;
import dev.millrace.sdk.internal.Digests;
import dev.millrace.sdk.source.Selection;
import dev.millrace.sdk.source.Source;
import dev.millrace.sdk.state.TableState;
import dev.millrace.sdk.target.ExistingTable;
import dev.millrace.sdk.target.Target;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a merging follower has loaded, kept with its tables. Without it a restart would merge everything again, in another order than
 * it came in, and put old values over new ones.
 */
final class Merged {
    private final String terms;

    // Always the latest ones, so that a restart never merges an arrival again without those that followed it.
    private final Set<String> unrecorded = new HashSet<>();
    private volatile boolean recording;

    /** Content is loaded again if it would now give other rows. */
    Merged(Flow flow) {
        Mapping mapping = flow.mapping();
        terms = Arrays.asList(
                        new TreeMap<>(flow.source().options()),
                        flow.pick(),
                        mapping.into(),
                        mapping.schema(),
                        new TreeMap<>(mapping.renames()),
                        new TreeMap<>(mapping.types()),
                        mapping.lowercase(),
                        flow.rules().key())
                .toString();
    }

    /** The marks of what a flow has recorded in a target. None counts once one of its tables has been emptied or dropped. */
    Predicate<String> in(Target target, String flow) {
        Set<String> entries = new HashSet<>();
        for (TableState state : target.state().tables()) {
            if (state.flow().equals(flow) && state.published() != null) {
                if (target.inspect(state.table()).map(ExistingTable::empty).orElse(true)) {
                    return mark -> false;
                }
                entries.addAll(target.state().loaded(state.table()));
            }
        }
        return mark -> entries.contains(entry(mark));
    }

    /**
     * Has a run record its arrival, unless that goes to several tables, of which only some may commit.
     *
     * @param inTurn whether no arrival is to be merged again
     */
    Narrowing run(Watch.Arrival arrival, boolean inTurn) {
        return new Narrowing() {
            @Override
            public boolean includes(Selection selection) {
                return true;
            }

            @Override
            public List<TablePlan> review(Source source, Target target, List<TablePlan> plans) {
                recording = inTurn && plans.size() == 1;
                return plans;
            }

            @Override
            public List<String> fingerprints() {
                return recording
                        ? Stream.concat(unrecorded.stream(), arrival.marks().stream())
                                .map(Merged.this::entry)
                                .toList()
                        : List.of();
            }
        };
    }

    /** Follows a run that has not failed. */
    void loaded(Watch.Arrival arrival) {
        if (recording) {
            unrecorded.clear();
        } else {
            unrecorded.addAll(arrival.marks());
        }
    }

    private String entry(String mark) {
        return "merged1:" + Digests.nameFor(terms + mark);
    }
}
