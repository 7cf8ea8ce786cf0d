package io.deltamark.bench.internal.workload;

import io.deltamark.bench.internal.result.TableResults;
import io.deltamark.bench.internal.scratch.ScratchSchema;
import java.util.List;
import java.util.function.Consumer;

/** A set of write measurements. Its constructor refuses options that it cannot measure. */
public interface WriteExperiment {
  /** The storage that it needs, as a sentence. */
  String spaceNeeded();

  List<TableResults> run(ScratchSchema scratch, Consumer<String> progress);
}
