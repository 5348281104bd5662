package dev.millrace.engine.stream;

import dev.millrace.sdk.schema.TableName;
import dev.millrace.sdk.state.TableState;
import dev.millrace.sdk.target.Target;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * What a target has on record for a flow, as of one moment.
 *
 * @param states by the target's names, with the bookmark's among them
 */
public record Roll(Map<TableName, TableState> states, Optional<Bookmark> bookmark) {
    static Roll read(Target target, String flow) {
        Map<TableName, TableState> states = target.state().tables().stream()
                .filter(state -> state.flow().equals(flow))
                .collect(Collectors.toMap(TableState::table, state -> state));
        return new Roll(
                states, Optional.ofNullable(states.get(Bookmark.place(target))).flatMap(Bookmark::of));
    }

    /** The tables that are in step with the bookmark. */
    Map<TableName, Membership> members() {
        Map<TableName, Membership> members = new HashMap<>();
        bookmark.ifPresent(shared -> states.forEach((table, state) -> Membership.of(state.published())
                .filter(member -> member.lineage().equals(shared.lineage()))
                .ifPresent(member -> members.put(table, member))));
        return members;
    }
}
