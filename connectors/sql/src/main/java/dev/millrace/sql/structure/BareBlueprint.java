package dev.millrace.sql.structure;

import dev.millrace.sdk.schema.Column;
import dev.millrace.sdk.structure.Caveat;
import dev.millrace.sdk.structure.ForeignKey;
import dev.millrace.sdk.structure.Index;
import dev.millrace.sdk.structure.Structure;
import dev.millrace.sdk.target.LoadRequest;
import java.util.function.Function;

/** A table with its columns, NOT NULL and primary key, for a database of which no more is known. */
public class BareBlueprint extends Blueprint {
    private final Function<Column, String> types;

    public BareBlueprint(LoadRequest request, Function<Column, String> types) {
        super(request.table(), Structure.NONE);
        this.types = types;
        Structure wanted = request.structure();
        wanted.defaults().keySet().forEach(column -> leave("default", column));
        wanted.identities().keySet().forEach(column -> leave("identity", column));
        wanted.comments().keySet().forEach(column -> leave("comment", column));
        if (!wanted.comment().isEmpty()) {
            leave("comment", "");
        }
        wanted.indexes().stream()
                .filter(index -> index.role() != Index.Role.PRIMARY_KEY)
                .forEach(index -> leave(index.kind(), index.name()));
        wanted.foreignKeys().forEach(key -> leave(ForeignKey.KIND, key.name()));
        wanted.clauses().forEach(clause -> leave(clause.form().kind(), clause.label()));
    }

    @Override
    protected String type(Column column) {
        return types.apply(column);
    }

    private void leave(String kind, String name) {
        note(Caveat.notCarried(kind, name, "this kind of target gets only columns and a primary key"));
    }
}
