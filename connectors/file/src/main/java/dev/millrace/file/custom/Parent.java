package dev.millrace.file.custom;

import static java.util.Objects.requireNonNull;

import dev.millrace.file.parse.Collector;
import dev.millrace.sdk.parser.Content;
import dev.millrace.sdk.parser.Form;
import dev.millrace.sdk.parser.RejectedRecord;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;

/** The content and the output as a fenced parser sees them: calls over the wire. */
@SuppressWarnings("EnumOrdinal") // Both ends run the same build.
final class Parent implements Content, Collector {
    private final Wire wire;
    private final DataOutputStream out;
    private final Map<String, Integer> columns = new HashMap<>();
    private final Map<Integer, Boolean> wanted = new HashMap<>();
    private long rows;

    private interface Call {
        long make() throws IOException;
    }

    private interface Message {
        void write() throws IOException;
    }

    Parent(Wire wire, List<String> declared) {
        this.wire = wire;
        out = wire.out;
        declared.forEach(name -> columns.put(name, columns.size()));
    }

    private void tell(Wire.Tag tag, Message message) {
        try {
            out.writeByte(tag.ordinal());
            message.write();
        } catch (IOException parentGone) {
            throw new CancellationException();
        }
    }

    private long ask(Wire.Tag tag, Message question, Call answer) {
        tell(tag, question);
        try {
            out.flush();
            return answer.make();
        } catch (IOException parentGone) {
            throw new CancellationException();
        }
    }

    @Override
    public int read(long offset, byte[] into, int at, int length) {
        Objects.checkFromIndexSize(at, length, into.length);
        return (int) ask(
                Wire.Tag.READ,
                () -> {
                    out.writeLong(offset);
                    out.writeInt(length);
                },
                () -> {
                    int count = wire.in.readInt();
                    wire.in.readFully(into, at, count);
                    return count;
                });
    }

    @Override
    public long size() {
        return ask(Wire.Tag.SIZE, () -> {}, wire.in::readLong);
    }

    @Override
    public int column(String name) {
        return columns.computeIfAbsent(
                name, unseen -> (int) ask(Wire.Tag.COLUMN, () -> wire.writeText(name), wire.in::readInt));
    }

    @Override
    public boolean wants(int column) {
        return wanted.computeIfAbsent(
                column, unseen -> ask(Wire.Tag.WANTS, () -> out.writeInt(column), wire.in::readInt) == 1);
    }

    @Override
    public void put(int column, Form form, byte[] text, int from, int to) {
        // A mistake must be thrown here, in the parser's own call, and before half a message is written.
        Objects.checkIndex(column, columns.size());
        Objects.checkFromToIndex(from, to, text.length);
        int tag = form.ordinal();
        tell(Wire.Tag.PUT, () -> {
            out.writeShort(column);
            out.writeByte(tag);
            wire.writeBytes(text, from, to);
        });
    }

    @Override
    public void refuseRow(String reason) {
        String said = requireNonNull(reason);
        tell(Wire.Tag.REFUSE, () -> wire.writeText(said));
    }

    @Override
    public void dropRow() {
        tell(Wire.Tag.DROP, () -> {});
    }

    @Override
    public void endRow(long from, long to) {
        rows++;
        tell(Wire.Tag.END_RECORD, () -> {
            out.writeLong(from);
            out.writeLong(to);
        });
    }

    @Override
    public void endRow(long line) {
        rows++;
        tell(Wire.Tag.END_VALUES, () -> out.writeLong(line));
    }

    @Override
    public void reject(long offset, RejectedRecord record) {
        rows++;
        tell(Wire.Tag.REJECT, () -> {
            out.writeLong(offset);
            wire.writeBytes(record.data(), 0, record.size());
            wire.writeText(record.reason());
            wire.writeText(record.terminator());
        });
    }

    @Override
    public void notice(String message) {
        String said = requireNonNull(message);
        tell(Wire.Tag.NOTICE, () -> wire.writeText(said));
    }

    @Override
    public long rows() {
        return rows;
    }

    @Override
    public void flush() {
        tell(Wire.Tag.FLUSH, () -> {});
    }
}
