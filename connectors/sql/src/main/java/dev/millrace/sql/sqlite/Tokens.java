package dev.millrace.sql.sqlite;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Cuts SQL that SQLite has accepted into words, quoted texts and signs. All within a pair of parentheses is one token. */
final class Tokens {
    private static final Pattern TOKEN = Pattern.compile(
            "(\\s++|--[^\\n]*+|/\\*.*?(?:\\*/|\\z))|(?:'[^']*+')++|(?:\"[^\"]*+\")++|(?:`[^`]*+`)++|\\[[^]]*+]|[\\w$[^\\x00-\\x7F]]++|.",
            Pattern.DOTALL);

    private Tokens() {}

    /** The tokens, with a space for each comment inside one. */
    static List<String> of(String sql) {
        return spaced(sql).stream().filter(token -> !token.equals(" ")).toList();
    }

    /** The SQL from its first parenthesis on, without comments. */
    static String fromFirstGroup(String sql) {
        List<String> tokens = spaced(sql);
        return String.join("", tokens.subList(firstGroup(tokens), tokens.size()))
                .strip();
    }

    static int firstGroup(List<String> tokens) {
        return IntStream.range(0, tokens.size())
                .filter(at -> tokens.get(at).startsWith("("))
                .findFirst()
                .orElseThrow();
    }

    /** The tokens of each item of a list in parentheses. */
    static List<List<String>> list(String group) {
        List<List<String>> items = new ArrayList<>(List.of(new ArrayList<>()));
        for (String token : of(group.substring(1, group.length() - 1))) {
            if (token.equals(",")) {
                items.add(new ArrayList<>());
            } else {
                items.get(items.size() - 1).add(token);
            }
        }
        return items;
    }

    /** The text of each item of a list in parentheses. */
    static List<String> texts(String group) {
        List<String> items = new ArrayList<>(List.of(""));
        for (String token : spaced(group.substring(1, group.length() - 1))) {
            items.add(token.equals(",") ? "" : items.remove(items.size() - 1) + token);
        }
        return items;
    }

    static String unquote(String token) {
        String quote = token.substring(0, 1);
        if (!"'\"`[".contains(quote)) {
            return token;
        }
        String inner = token.substring(1, token.length() - 1);
        return quote.equals("[") ? inner : inner.replace(quote + quote, quote);
    }

    private static List<String> spaced(String sql) {
        List<String> tokens = new ArrayList<>();
        StringBuilder pending = new StringBuilder();
        int depth = 0;
        for (Matcher token = TOKEN.matcher(sql); token.find(); ) {
            String text = token.group(1) == null ? token.group() : " ";
            pending.append(text);
            depth += text.equals("(") ? 1 : text.equals(")") ? -1 : 0;
            if (depth == 0) {
                tokens.add(pending.toString());
                pending.setLength(0);
            }
        }
        return tokens;
    }
}
