package dev.millrace.file.csv;

import dev.millrace.file.disk.Fingerprint;
import dev.millrace.file.disk.TextFile;
import dev.millrace.sdk.error.MillraceException;
import java.util.List;
import java.util.Set;

/**
 * The part of a file that a target has not had yet.
 *
 * @param loadedRecords how many records come before it
 */
record Remainder(List<Portion> portions, long records, long loadedRecords) {
    static Remainder of(TextFile file, Layout layout, RunningSurvey survey, Set<String> loaded, long splitBytes) {
        Survey all = survey.whole();
        if (loaded.contains(survey.fingerprint())) {
            return new Remainder(List.of(), 0, all.records());
        }
        Portion data = layout.data();
        long prefix = Fingerprint.longestPrefix(file, loaded);
        if (prefix <= data.from()) {
            return new Remainder(all.portions(), all.records(), 0);
        }
        Survey before = Surveyor.survey(file, layout, data.first(prefix - data.from()), splitBytes);
        byte[] seam = file.read(prefix - 1, 3);
        long from = prefix;
        long line = before.lastLine();
        if (before.ending() == Survey.Ending.AFTER_LINE_END) {
            from += CsvTable.lineEnd(seam, 0).length() - 1;
        } else if (before.ending() == Survey.Ending.IN_RECORD && Dialect.isLineEnd(seam[1])) {
            from += CsvTable.lineEnd(seam, 1).length();
            line++;
        } else {
            throw new MillraceException(
                    "An earlier run loaded " + file.name() + " while line " + line + " was only half"
                            + " written, so going on would double or damage rows. Load it afresh with --mode mirror, or move"
                            + " the lines that are new to a file of their own.");
        }
        Survey after = Surveyor.survey(file, layout, new Portion(from, data.to(), line), splitBytes);
        return new Remainder(after.portions(), after.records(), before.records());
    }
}
