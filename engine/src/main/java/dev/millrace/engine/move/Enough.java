package dev.millrace.engine.move;

import java.util.concurrent.CancellationException;

/** Stops a scan whose reader has seen all that it wants. */
public final class Enough extends CancellationException {}
