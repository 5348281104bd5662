package dev.millrace.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sdk.schema.TableName;
import java.net.URLDecoder;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Objects;

/** Turns any table name into a harmless file name, and back. */
final class FileNames {
    private static final String UNSAFE = "%/\\:*?\"<>|";
    private static final HexFormat HEX = HexFormat.of().withPrefix("%").withUpperCase();

    private FileNames() {}

    /** In lower case and without its dot; empty if there is none. */
    static String extension(Path file) {
        String name = nameOf(file);
        int dot = name.lastIndexOf('.');
        return dot <= 0 ? "" : name.substring(dot + 1).toLowerCase(Locale.ROOT);
    }

    static boolean isDelimited(Path file) {
        return extension(file).equals("csv") || extension(file).equals("tsv");
    }

    /** Whether a folder's tables leave the file out, because it is hidden or our own. */
    static boolean isIgnored(Path file) {
        return isIgnored(nameOf(file));
    }

    private static boolean isIgnored(String name) {
        return name.startsWith(".") || name.startsWith(TableName.RESERVED_PREFIX);
    }

    static Path fileOf(Path folder, String table) {
        try {
            return folder.resolve(encode(table, false) + ".csv");
        } catch (InvalidPathException outsideLocale) {
            return folder.resolve(encode(table, true) + ".csv");
        }
    }

    /** The file's name without its extension, decoded if it is one that {@link #fileOf} could have made. */
    static String tableOf(Path file) {
        String name = nameOf(file);
        String stem = name.lastIndexOf('.') <= 0 ? name : name.substring(0, name.lastIndexOf('.'));
        try {
            String table = URLDecoder.decode(stem.replace("+", "%2B"), UTF_8);
            return stem.equals(encode(table, false)) || stem.equals(encode(table, true)) ? table : stem;
        } catch (IllegalArgumentException notEncoded) {
            return stem;
        }
    }

    private static String encode(String table, boolean asciiOnly) {
        StringBuilder name = new StringBuilder();
        for (int letter : table.codePoints().toArray()) {
            boolean unsafe = Character.isISOControl(letter)
                    || UNSAFE.indexOf(letter) >= 0
                    || (asciiOnly && letter > 0x7F)
                    || (name.isEmpty() && isIgnored(table));
            String text = Character.toString(letter);
            name.append(unsafe ? HEX.formatHex(text.getBytes(UTF_8)) : text);
        }
        return name.toString();
    }

    private static String nameOf(Path file) {
        return Objects.toString(file.getFileName(), "");
    }
}
