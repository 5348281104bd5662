package dev.millrace.app.cli;

import dev.millrace.sdk.error.UsageException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The values of a flag that is given as {@code NAME=VALUE}, any number of times. */
final class Settings {
    private Settings() {}

    static Map<String, String> parse(String flag, List<String> pairs) {
        Map<String, String> settings = new LinkedHashMap<>();
        for (String pair : pairs) {
            String[] parts = pair.split("=", 2);
            if (parts.length < 2) {
                throw new UsageException(flag + " takes NAME=VALUE, with no space around the equals sign.");
            }
            String earlier = settings.put(parts[0], parts[1]);
            if (earlier != null && !earlier.equals(parts[1])) {
                throw new UsageException(flag + " " + parts[0]
                        + " is given twice. Give it once; a list goes in one value, with commas.");
            }
        }
        return settings;
    }
}
