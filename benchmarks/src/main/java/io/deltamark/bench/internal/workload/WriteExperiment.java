package io.deltamark.bench.internal.workload;

import io.deltamark.bench.internal.result.TableResults;
import io.deltamark.bench.internal.scratch.ScratchSchema;
import java.util.List;
import java.util.function.Consumer;

/** A set of measurements. Making one refuses what it cannot do, and writes nothing. */
public interface WriteExperiment {
  /** The room that it needs, as a sentence. */
  String spaceNeeded();

  boolean readsUserTables();

  List<TableResults> run(ScratchSchema scratch, Consumer<String> progress);
}
