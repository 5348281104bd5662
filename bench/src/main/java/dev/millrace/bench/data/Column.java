package dev.millrace.bench.data;

/** A generated column. Its name needs no quoting. */
public record Column(String name, Type type) {}
