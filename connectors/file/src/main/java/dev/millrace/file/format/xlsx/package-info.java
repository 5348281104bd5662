/** Excel workbooks, streamed. The usual libraries hold all of a workbook's strings in memory. */
@NullMarked
package dev.millrace.file.format.xlsx;

import org.jspecify.annotations.NullMarked;
