package dev.millrace.sql.mysql.binlog.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.batch.ByteSink;
import dev.millrace.sql.mysql.catalog.MysqlType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;

/** The text of an enum or a set, of which the binlog has only the number. For one thread. */
final class Labels {
    private final boolean set;
    private final List<Optional<byte[]>> known;
    private final LongFunction<Optional<byte[]>> finder;
    private final Map<Long, byte[]> found = new HashMap<>();

    /** Takes a way to find the text of a number in the table itself. */
    Labels(MysqlType type, LongFunction<Optional<byte[]>> finder) {
        this.finder = finder;
        set = type.is("set");
        known = type.labels().stream()
                .map(label -> isGarbled(label, type) ? Optional.<byte[]>empty() : Optional.of(label.getBytes(UTF_8)))
                .toList();
    }

    /** The catalogue has a question mark for each character or byte that it cannot hold. */
    private static boolean isGarbled(String label, MysqlType type) {
        return type.charset().matches("binary|")
                ? !label.matches("[ -~&&[^?]]*")
                : label.contains("?") && type.charset().matches("utf8mb4|utf16.*|utf32|gb18030");
    }

    /** Replaces the content of {@code out} with the text, unless only a row could tell it and none has it any more. */
    boolean spell(long number, ByteSink out) {
        out.resize(0);
        if (!set) {
            return number == 0 || put(number - 1, out) || find(number, out);
        }
        for (long bits = number; bits != 0; bits &= bits - 1) {
            if (out.size() > 0) {
                out.put(',');
            }
            if (!put(Long.numberOfTrailingZeros(bits), out)) {
                return find(number, out);
            }
        }
        return true;
    }

    private boolean put(long index, ByteSink out) {
        byte[] label = index < known.size() ? known.get((int) index).orElse(null) : null;
        if (label != null) {
            out.put(label);
        }
        return label != null;
    }

    private boolean find(long number, ByteSink out) {
        byte[] text =
                found.computeIfAbsent(number, unknown -> finder.apply(unknown).orElse(null));
        out.resize(0);
        if (text != null) {
            out.put(text);
        }
        return text != null;
    }
}
