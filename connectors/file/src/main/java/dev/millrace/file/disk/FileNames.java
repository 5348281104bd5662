package dev.millrace.file.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.connector.Endpoint;
import dev.millrace.sdk.schema.TableName;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;

/** Turns any table name into a harmless file name, and back. */
public final class FileNames {
    private static final String UNSAFE = "%/\\:*?\"<>|";
    private static final HexFormat HEX = HexFormat.of().withPrefix("%").withUpperCase();
    private static final Set<String> UNFINISHED = Set.of("tmp", "part", "partial", "filepart", "crdownload");

    private FileNames() {}

    /** In lower case and without its dot; empty if there is none. */
    public static String extension(String name) {
        int dot = name.lastIndexOf('.');
        return dot <= 0 ? "" : name.substring(dot + 1).toLowerCase(Locale.ROOT);
    }

    /** A name without its extension. */
    public static String stem(String name) {
        int dot = name.lastIndexOf('.');
        return dot <= 0 ? name : name.substring(0, dot);
    }

    /** Whether folders, globs and archives leave a file out, because it is hidden, unfinished, a program's note or our own. */
    public static boolean isIgnored(String name) {
        return startsAsIgnored(name)
                || UNFINISHED.contains(extension(name))
                || name.equals("_SUCCESS")
                || name.equals("__MACOSX");
    }

    private static boolean startsAsIgnored(String name) {
        return name.startsWith(".") || name.startsWith("~$") || name.startsWith(TableName.RESERVED_PREFIX);
    }

    /** A table's file in a folder, with a suffix such as {@code .csv}. */
    public static Path fileOf(Path folder, String table, String suffix) {
        try {
            return folder.resolve(encode(table, false) + suffix);
        } catch (InvalidPathException outsideLocale) {
            return folder.resolve(encode(table, true) + suffix);
        }
    }

    /** A file's stem, decoded if it is one that {@link #fileOf} could have made. */
    public static String tableOf(String stem) {
        String table = Endpoint.decode(stem);
        return stem.equals(encode(table, false)) || stem.equals(encode(table, true)) ? table : stem;
    }

    private static String encode(String table, boolean asciiOnly) {
        StringBuilder name = new StringBuilder();
        for (int letter : table.codePoints().toArray()) {
            boolean unsafe = Character.isISOControl(letter)
                    || UNSAFE.indexOf(letter) >= 0
                    || (asciiOnly && letter > 0x7F)
                    || (name.isEmpty() && startsAsIgnored(table));
            String text = Character.toString(letter);
            name.append(unsafe ? HEX.formatHex(text.getBytes(UTF_8)) : text);
        }
        return name.toString();
    }
}
