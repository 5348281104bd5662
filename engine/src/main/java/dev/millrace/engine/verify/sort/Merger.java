package dev.millrace.engine.verify.sort;

import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;

/** Several sorted sequences as one. */
final class Merger implements Iterator<byte[]> {
    private final PriorityQueue<Head> heads =
            new PriorityQueue<>((first, second) -> Arrays.compareUnsigned(first.record, second.record));

    private static final class Head {
        final Iterator<byte[]> rest;
        byte[] record;

        Head(Iterator<byte[]> records) {
            rest = records;
            record = records.next();
        }
    }

    Merger(List<Iterator<byte[]>> parts) {
        parts.stream().filter(Iterator::hasNext).map(Head::new).forEach(heads::add);
    }

    @Override
    public boolean hasNext() {
        return !heads.isEmpty();
    }

    @Override
    public byte[] next() {
        Head head = heads.remove();
        byte[] record = head.record;
        if (head.rest.hasNext()) {
            head.record = head.rest.next();
            heads.add(head);
        }
        return record;
    }
}
