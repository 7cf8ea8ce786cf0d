package io.deltamark.bench.internal.result;

import java.util.List;

/** All that a run found, and where. */
public record BenchResults(RunEnvironment setting, List<TableResults> sections) {}
