package dev.millrace.file.format.json;

import static java.util.stream.Collectors.joining;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sdk.parser.BadInputException;
import dev.millrace.sdk.parser.Content;
import dev.millrace.sdk.parser.Input;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the records in a JSON document. */
final class RecordSearch {
    private static final String ROOT = "$";

    /** In place of a path, for values that follow one another even if the first is an array. */
    static final String NO_PATH = "-";

    private static final int DEEPEST_GUESS = 4;
    private static final int MOST_OFFERED = 10;

    private final Content content;
    private final Input input;
    private final List<JsonLayout> arrays = new ArrayList<>();

    RecordSearch(Content content) {
        this.content = content;
        input = new Input(content, 0);
    }

    /** The array at a path such as {@code data.items}, {@code $.results[0].rows} or {@code /data/items}. */
    JsonLayout follow(String path) {
        if (path.equals(NO_PATH)) {
            return JsonLayout.SEQUENCE;
        }
        String bare = path.replaceFirst("^\\$", "").replaceFirst("\\[\\*?]$", "");
        List<String> steps = Stream.of(bare.split(bare.startsWith("/") ? "/" : "[.\\[\\]]"))
                .filter(step -> !step.isEmpty())
                .toList();
        for (String step : steps) {
            if (!enter(step)) {
                throw new BadInputException(
                        "has nothing at the path " + path + ": there is no " + step + ". Check --from path.");
            }
        }
        if (Structure.peek(input, "") == '[') {
            return enterArray(steps.size() + 1, String.join(".", steps));
        }
        if (!steps.isEmpty()) {
            throw new BadInputException("has no array at the path " + path + ". Check --from path.");
        }
        return JsonLayout.SEQUENCE;
    }

    /** The top array, values that follow one another, or the only array of objects in the top object. */
    JsonLayout guess(Consumer<String> notices) {
        int first = Structure.peek(input, "");
        if (first != '{') {
            return follow(ROOT);
        }
        long start = input.offset();
        boolean whole = explore("", 1);
        long length = input.offset() - start;
        if (!whole || Structure.peek(input, "\u001a") >= 0) {
            return isLines(start, whole ? length : 0) ? JsonLayout.LINES : JsonLayout.SEQUENCE;
        }
        if (arrays.size() > 1) {
            throw new BadInputException("has several arrays of records. Choose one with "
                    + arrays.stream()
                            .limit(MOST_OFFERED)
                            .map(array -> "--from path=" + array.path())
                            .collect(joining(" or "))
                    + ", or load the document as one row with --from path='$'.");
        }
        arrays.forEach(array -> notices.accept("took the records from " + array.path()
                + ", and left out what is around them. To load the document as one row, use --from path='$'."));
        return arrays.isEmpty() ? JsonLayout.SEQUENCE : arrays.get(0);
    }

    /** Whether the first line has at least this much, and the next starts another object. */
    private boolean isLines(long start, long length) {
        Input lines = new Input(content, start);
        return lines.skipLines(1) == 1 && lines.offset() >= start + length && Structure.peek(lines, "") == '{';
    }

    private JsonLayout enterArray(int depth, String path) {
        input.consume(1);
        if (Structure.peek(input, "") < 0) {
            throw JsonLayout.cutShort();
        }
        return new JsonLayout(input.offset(), depth, false, path);
    }

    /** Moves to a member or an element of the value at the position. */
    private boolean enter(String step) {
        int open = Structure.peek(input, "");
        if (open != '{' && open != '[') {
            return false;
        }
        input.consume(1);
        for (int index = 0; "]}".indexOf(Structure.peek(input, ",")) < 0; index++) {
            String name = open == '{' ? readKey() : Integer.toString(index);
            if (step.equals(name)) {
                return true;
            }
            if (name == null || !new Structure(0).skip(input)) {
                throw new BadInputException(input.offset(), "is not valid JSON, or the file is cut short.");
            }
        }
        return false;
    }

    /** Consumes the object at the position and notes its arrays of objects, or returns false if it is malformed. */
    private boolean explore(String path, int depth) {
        input.consume(1);
        while (Structure.peek(input, ",") != '}') {
            String name = readKey();
            int next = Structure.peek(input, "");
            if (name == null || next < 0) {
                return false;
            }
            boolean passed;
            if (next == '{' && depth < DEEPEST_GUESS) {
                passed = explore(path + name + ".", depth + 1);
            } else if (next == '[') {
                JsonLayout array = enterArray(depth + 1, path + name);
                if (Structure.peek(input, "") == '{' && arrays.size() <= MOST_OFFERED) {
                    arrays.add(array);
                }
                passed = new Structure(1).skip(input);
            } else {
                passed = new Structure(0).skip(input);
            }
            if (!passed) {
                return false;
            }
        }
        input.consume(1);
        return true;
    }

    /** Consumes a key and its colon, or returns null. */
    private @Nullable String readKey() {
        if (Structure.peek(input, "") != '"') {
            return null;
        }
        input.reserve(64 << 10);
        ByteSink name = new ByteSink(32);
        int close = Strings.unescape(input.bytes(), input.position() + 1, input.limit(), name);
        if (close < 0) {
            return null;
        }
        input.consume(close + 1 - input.position());
        Structure.peek(input, ":");
        return name.toString();
    }
}
