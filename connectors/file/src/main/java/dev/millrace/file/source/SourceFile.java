package dev.millrace.file.source;

import dev.millrace.file.disk.Data;
import dev.millrace.file.format.Format;
import dev.millrace.sdk.source.Scan;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A file, a pipe or an entry of an archive, decompressed.
 *
 * @param name for messages, rejects and the file column
 * @param identity says where it is, from any folder
 * @param format null if it is for the user's parser
 * @param version as {@link Scan#version} describes
 */
record SourceFile(
        String name,
        String identity,
        FileName fileName,
        Data data,
        @Nullable Format format,
        Supplier<Optional<String>> version) {}
