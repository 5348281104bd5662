package dev.millrace.sql.mysql.catalog;

import dev.millrace.sql.jdbc.Session;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the user may do. Unlike the catalogue, it knows what the user's roles give too. */
public final class Grants {
    private static final Pattern GRANT =
            Pattern.compile("GRANT (.+?) ON (?:\\*|[`\"](.+?)[`\"])\\.(?:\\*|[`\"](.+?)[`\"]) TO .*");

    private final Session session;
    private final List<Matcher> grants;

    public Grants(Session session) {
        this.session = session;
        grants = session.strings("SHOW GRANTS").stream()
                .map(GRANT::matcher)
                .filter(Matcher::matches)
                .toList();
    }

    /** Whether a privilege holds for a whole database, or for the whole server if that is empty. */
    public boolean include(String privilege, String database) {
        return include(privilege, database, "");
    }

    public boolean include(String privilege, String database, String table) {
        return grants.stream()
                .filter(grant -> Stream.of(grant.group(1).split(", ?"))
                        .anyMatch(granted -> granted.equals(privilege) || granted.equals("ALL PRIVILEGES")))
                .anyMatch(grant -> grant.group(3) == null
                        ? grant.group(2) == null || matches(grant.group(2), database)
                        : grant.group(2).equals(database) && grant.group(3).equals(table));
    }

    /** A grant names databases by a pattern. */
    private boolean matches(String pattern, String database) {
        return session.number("SELECT " + Spelling.text(database) + " LIKE " + Spelling.text(pattern)) == 1;
    }
}
