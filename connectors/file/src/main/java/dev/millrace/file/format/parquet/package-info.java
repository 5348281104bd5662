/** Parquet, a page at a time. The format's own library has the metadata and the encodings; its file reader and writer are not used, as they need Hadoop and hold a whole row group in memory. */
@NullMarked
package dev.millrace.file.format.parquet;

import org.jspecify.annotations.NullMarked;
