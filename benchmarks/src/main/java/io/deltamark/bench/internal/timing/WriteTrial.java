package io.deltamark.bench.internal.timing;

import io.deltamark.bench.Variant;
import io.deltamark.bench.internal.result.TrialResult;
import io.deltamark.bench.internal.result.WriteTask;
import io.deltamark.bench.internal.variant.VariantTable;
import io.deltamark.core.internal.session.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * One timed run of a task on one variant.
 *
 * @param changes the rows that the work writes, by table
 * @param writers the sessions that do the work; the first is the scratch's own
 * @param before brings the tables to the task's starting state
 * @param after runs once the capture is checked, and may add to the sample
 */
public record WriteTrial(
    WriteTask task,
    Variant variant,
    List<WrittenRows> changes,
    List<Session> writers,
    Runnable before,
    Runnable work,
    UnaryOperator<TrialResult> after) {

  /** The rows written in one table. */
  record WrittenRows(VariantTable target, long rows) {}

  /** A trial on one table, in the scratch's own session, with nothing before or after. */
  public static WriteTrial of(
      WriteTask task, Variant variant, VariantTable target, long rows, Runnable work) {
    return new WriteTrial(
        task,
        variant,
        List.of(new WrittenRows(target, rows)),
        List.of(target.scratch().session()),
        () -> {},
        work,
        UnaryOperator.identity());
  }

  public WriteTrial alsoWriting(VariantTable target, long rows) {
    List<WrittenRows> more = new ArrayList<>(changes);
    more.add(new WrittenRows(target, rows));
    return new WriteTrial(task, variant, more, writers, before, work, after);
  }

  public WriteTrial withWriters(List<Session> sessions) {
    return new WriteTrial(task, variant, changes, sessions, before, work, after);
  }

  public WriteTrial startingWith(Runnable step) {
    return new WriteTrial(task, variant, changes, writers, step, work, after);
  }

  public WriteTrial endingWith(Runnable step) {
    return amendingResult(
        sample -> {
          step.run();
          return sample;
        });
  }

  public WriteTrial amendingResult(UnaryOperator<TrialResult> step) {
    return new WriteTrial(task, variant, changes, writers, before, work, step);
  }

  long rows() {
    return changes.stream().mapToLong(WrittenRows::rows).sum();
  }
}
