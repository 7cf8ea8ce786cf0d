package io.deltamark.bench.internal.result;

import java.util.List;

/** Everything that a run measured, and where it ran. */
public record BenchResults(RunEnvironment environment, List<TableResults> tables) {}
