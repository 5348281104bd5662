package dev.millrace.sql.mysql.binlog.statement;

import dev.millrace.sdk.schema.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/** A statement's words, names, strings and signs, with a place among them. Comments are left out, unless the server runs them. */
final class Tokens {
    private static final Token END = new Token(Form.SIGN, "");

    private final List<Token> tokens;
    private int at;

    enum Form {
        WORD,
        NAME,
        STRING,
        SIGN
    }

    /** The text of a name or a string is without its quotes. A string keeps its backslashes. */
    record Token(Form form, String text) {
        /** Whether it is one of some keywords or signs. */
        boolean is(String... words) {
            if (form == Form.WORD || form == Form.SIGN) {
                for (String word : words) {
                    if (text.equalsIgnoreCase(word)) {
                        return true;
                    }
                }
            }
            return false;
        }

        boolean isName() {
            return form == Form.WORD || form == Form.NAME;
        }
    }

    private Tokens(List<Token> tokens) {
        this.tokens = tokens;
    }

    /** Gives each token to a taker, for as long as that returns true. */
    static void scan(String sql, boolean quotesNames, boolean escapes, Predicate<Token> taker) {
        boolean running = false;
        int at = 0;
        while (at < sql.length()) {
            char first = sql.charAt(at);
            int start = at++;
            Token token = null;
            if (sql.startsWith("/*!", start) || sql.startsWith("/*M!", start)) {
                running = true;
                at = skip(sql, sql.indexOf('!', start) + 1, Character::isDigit);
            } else if (running && sql.startsWith("*/", start)) {
                running = false;
                at++;
            } else if (sql.startsWith("/*", start)) {
                int end = sql.indexOf("*/", start + 2);
                at = end < 0 ? sql.length() : end + 2;
            } else if (first == '#'
                    || (sql.startsWith("--", start) && (start + 2 == sql.length() || sql.charAt(start + 2) <= ' '))) {
                at = skip(sql, at, letter -> letter != '\n');
            } else if (first == '`' || first == '"' || first == '\'') {
                boolean name = first == '`' || (first == '"' && quotesNames);
                int end = closingQuote(sql, start, escapes && !name);
                token = new Token(
                        name ? Form.NAME : Form.STRING, sql.substring(at, end).replace(first + "" + first, first + ""));
                at = end + 1;
            } else if (isOfWord(first)) {
                at = skip(sql, at, Tokens::isOfWord);
                token = new Token(Form.WORD, sql.substring(start, at));
            } else if (first > ' ') {
                token = new Token(Form.SIGN, String.valueOf(first));
            }
            if (token != null && !taker.test(token)) {
                return;
            }
        }
    }

    /** The first so many tokens. */
    static Tokens of(String sql, boolean quotesNames, boolean escapes, int most) {
        List<Token> tokens = new ArrayList<>();
        scan(sql, quotesNames, escapes, token -> tokens.add(token) && tokens.size() < most);
        return new Tokens(tokens);
    }

    private static boolean isOfWord(int letter) {
        return letter >= 0x80 || letter == '_' || letter == '$' || Character.isLetterOrDigit(letter);
    }

    private static int skip(String sql, int from, IntPredicate wanted) {
        int at = from;
        while (at < sql.length() && wanted.test(sql.charAt(at))) {
            at++;
        }
        return at;
    }

    private static int closingQuote(String sql, int start, boolean escapes) {
        char quote = sql.charAt(start);
        int at = start + 1;
        while (at < sql.length()) {
            char letter = sql.charAt(at);
            boolean doubled = letter == quote && at + 1 < sql.length() && sql.charAt(at + 1) == quote;
            if (letter == quote && !doubled) {
                return at;
            }
            at += doubled || (escapes && letter == '\\') ? 2 : 1;
        }
        return sql.length();
    }

    int size() {
        return tokens.size();
    }

    boolean hasMore() {
        return at < tokens.size();
    }

    Token peek() {
        return hasMore() ? tokens.get(at) : END;
    }

    Token next() {
        return hasMore() ? tokens.get(at++) : END;
    }

    /** Passes the next token if it is one of these. */
    boolean take(String... words) {
        boolean found = peek().is(words);
        at += found ? 1 : 0;
        return found;
    }

    /** Passes IF EXISTS or IF NOT EXISTS. */
    void skipCondition() {
        if (take("IF")) {
            take("NOT");
            take("EXISTS");
        }
    }

    /** Whether one of these is yet to come. */
    boolean has(String... words) {
        return tokens.subList(at, tokens.size()).stream().anyMatch(token -> token.is(words));
    }

    /** Goes past the next of these, if there is one, and otherwise to the end. */
    boolean seek(String... words) {
        while (hasMore()) {
            if (next().is(words)) {
                return true;
            }
        }
        return false;
    }

    /** Reads the name of a table, which is in {@code database} unless it says otherwise. */
    TableName table(String database) {
        take(".");
        String first = next().text();
        return take(".") ? new TableName(first, next().text()) : new TableName(database, first);
    }

    /** What is left, cut at each comma outside parentheses. */
    List<Tokens> clauses() {
        List<Tokens> clauses = new ArrayList<>();
        int start = at;
        int depth = 0;
        for (int index = at; index <= tokens.size(); index++) {
            Token token = index < tokens.size() ? tokens.get(index) : END;
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
            if (index == tokens.size() || (depth == 0 && token.is(","))) {
                clauses.add(new Tokens(tokens.subList(start, index)));
                start = index + 1;
            }
        }
        return clauses;
    }
}
