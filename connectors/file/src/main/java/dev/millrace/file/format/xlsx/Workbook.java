package dev.millrace.file.format.xlsx;

import static java.util.Objects.requireNonNull;

import dev.millrace.file.decode.Archive;
import dev.millrace.file.decode.Expansion;
import dev.millrace.sdk.error.UsageException;
import dev.millrace.sdk.internal.Suggestions;
import dev.millrace.sdk.parser.BadInputException;
import dev.millrace.sdk.parser.Content;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What it takes to read one sheet.
 *
 * @param otherSheets the names of the visible ones that were not chosen
 * @param styles by the index that cells refer to them by
 * @param ours whether Millrace wrote the file, so that its first row is the header and its empty rows are meant
 */
record Workbook(
        String sheetName,
        List<String> otherSheets,
        Archive.Entry sheet,
        Archive.@Nullable Entry strings,
        List<Style> styles,
        boolean from1904,
        boolean ours,
        Expansion expansion)
        implements Serializable {
    static final String APPLICATION = "Millrace";

    private record Sheet(String name, String id, boolean visible) {}

    private record Link(String type, String path) {}

    /** Opens the sheet of a name or a number from 1, or else the first that is visible. */
    static Workbook open(Content content, Optional<String> chosen, Expansion expansion) {
        if (!Archive.isArchive(content.read(0, 4))) {
            throw new BadInputException(
                    "is not an xlsx workbook. It may be an older .xls, or protected by a password: save it as a plain .xlsx.");
        }
        Parts parts = new Parts(content, expansion);
        String path = parts.links("").values().stream()
                .filter(link -> link.type().endsWith("/officeDocument"))
                .map(Link::path)
                .findFirst()
                .orElse("xl/workbook.xml");
        Map<String, Link> links = parts.links(path);
        List<Sheet> sheets = new ArrayList<>();
        boolean from1904 = false;
        boolean ours = false;
        try (Part part = parts.open(path)) {
            for (String element = part.next(""); element != null; element = part.next("")) {
                from1904 |= element.equals("workbookPr")
                        && part.attribute("date1904").matches("1|true");
                ours |= element.equals("fileVersion")
                        && part.attribute("appName").equals(APPLICATION);
                if (element.equals("sheet")
                        && links.getOrDefault(part.attribute("id"), new Link("", ""))
                                .type()
                                .endsWith("/worksheet")) {
                    sheets.add(new Sheet(
                            part.attribute("name"),
                            part.attribute("id"),
                            !part.attribute("state").matches("(?i).*hidden")));
                }
            }
        }
        Sheet sheet = choose(sheets, chosen);
        Function<String, Optional<String>> ofType = type -> links.values().stream()
                .filter(link -> link.type().endsWith(type))
                .map(Link::path)
                .findFirst();
        return new Workbook(
                sheet.name(),
                sheets.stream()
                        .filter(other -> other.visible() && !other.equals(sheet))
                        .map(Sheet::name)
                        .toList(),
                parts.entry(requireNonNull(links.get(sheet.id())).path()),
                ofType.apply("/sharedStrings")
                        .map(strings -> parts.entries.get(strings.toLowerCase(Locale.ROOT)))
                        .orElse(null),
                ofType.apply("/styles").map(parts::styles).orElse(List.of()),
                from1904,
                ours,
                expansion);
    }

    private static Sheet choose(List<Sheet> sheets, Optional<String> chosen) {
        if (chosen.isEmpty()) {
            return sheets.stream()
                    .filter(Sheet::visible)
                    .findFirst()
                    .orElseThrow(() -> new BadInputException("has no visible worksheet."));
        }
        String name = chosen.get();
        return sheets.stream()
                .filter(sheet -> sheet.name().equalsIgnoreCase(name))
                .findFirst()
                .or(() -> IntStream.range(0, sheets.size())
                        .filter(index -> name.equals(Integer.toString(index + 1)))
                        .mapToObj(sheets::get)
                        .findFirst())
                .orElseThrow(() -> new UsageException("The workbook has no sheet " + name + ". "
                        + Suggestions.forUnknown(
                                name, sheets.stream().map(Sheet::name).toList())));
    }

    /** The parts of a workbook, and the links between them. */
    private static final class Parts {
        private final Content content;
        private final Expansion expansion;
        private final Map<String, Archive.Entry> entries = new HashMap<>();

        Parts(Content content, Expansion expansion) {
            this.content = content;
            this.expansion = expansion;
            Archive.entries(content).forEach(entry -> entries.put(entry.name().toLowerCase(Locale.ROOT), entry));
        }

        Archive.Entry entry(String path) {
            Archive.Entry entry = entries.get(path.toLowerCase(Locale.ROOT));
            if (entry == null) {
                throw new BadInputException("is not an xlsx workbook, or is damaged: it has no " + path + ".");
            }
            return entry;
        }

        Part open(String path) {
            return new Part(content, entry(path), expansion);
        }

        Map<String, Link> links(String path) {
            String folder = path.substring(0, path.lastIndexOf('/') + 1);
            Map<String, Link> links = new LinkedHashMap<>();
            try (Part part = open(folder + "_rels/" + path.substring(folder.length()) + ".rels")) {
                while (part.find("Relationship", "")) {
                    String target = part.attribute("Target");
                    links.put(
                            part.attribute("Id"),
                            new Link(
                                    part.attribute("Type"),
                                    target.startsWith("/") ? target.substring(1) : folder + target));
                }
            }
            return links;
        }

        List<Style> styles(String path) {
            Map<String, Style> formats = new HashMap<>();
            List<Style> styles = new ArrayList<>();
            try (Part part = open(path)) {
                for (String element = part.next(""); element != null; element = part.next("")) {
                    while (element.equals("numFmts") && part.find("numFmt", element)) {
                        formats.put(part.attribute("numFmtId"), Style.of(part.attribute("formatCode")));
                    }
                    while (element.equals("cellXfs") && part.find("xf", element)) {
                        String id = part.attribute("numFmtId");
                        styles.add(formats.getOrDefault(
                                id, Style.builtIn(id.matches("\\d{1,4}") ? Integer.parseInt(id) : 0)));
                    }
                }
            }
            return styles;
        }
    }
}
