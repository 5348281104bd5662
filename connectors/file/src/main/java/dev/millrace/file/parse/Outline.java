package dev.millrace.file.parse;

import dev.millrace.sdk.parser.Layout;
import dev.millrace.sdk.schema.Column;
import java.io.Serializable;
import java.util.List;

/** What a factory says about a file that it has planned. */
public record Outline(List<Column> columns, Layout layout, boolean parserApportionable, boolean chunkerApportionable)
        implements Serializable {
    public List<String> names() {
        return columns.stream().map(Column::name).toList();
    }

    /** Whether any record may name a column that the factory did not. */
    public boolean hasOpenColumns() {
        return columns.isEmpty() || has(Layout.Trait.OPEN_COLUMNS);
    }

    public boolean has(Layout.Trait trait) {
        return layout.traits().contains(trait);
    }
}
