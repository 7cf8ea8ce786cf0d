package io.deltamark.cli.report;

import io.deltamark.core.CaptureMode;
import io.deltamark.core.TableName;
import io.deltamark.extract.PullSummary;
import io.deltamark.extract.PulledTable;
import io.deltamark.extract.Watermark;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a pull is doing and what it did, in a line each. */
public final class PullReport {
  private static final int BAR_WIDTH = 24;

  private PullReport() {}

  public static String summary(PullSummary pull) {
    String scope = HumanFormat.count(pull.tables().size(), "table");
    String time = HumanFormat.duration(pull.elapsed());
    if (pull.changes() == 0) {
      return "No change in " + scope + " (" + time + ").";
    }
    return "Pulled "
        + counts(pull.upserts(), pull.deletes(), pull.clears(), pull.resets())
        + " from "
        + scope
        + " in "
        + time
        + ".";
  }

  /** Such as {@code 3 upserts, 1 delete}. */
  public static String counts(long upserts, long deletes, long clears, long resets) {
    return HumanFormat.count(upserts, "upsert")
        + ", "
        + HumanFormat.count(deletes, "delete")
        + (clears == 0 ? "" : ", " + HumanFormat.count(clears, "clear"))
        + (resets == 0 ? "" : ", " + HumanFormat.count(resets, "reset"));
  }

  /** Why tables were sent whole, where that is news: not in a first pull, and not in full mode. */
  public static List<String> resets(PullSummary pull, Watermark since) {
    Map<String, List<TableName>> byCause = new LinkedHashMap<>();
    for (PulledTable table : pull.tables()) {
      if (!since.tables().isEmpty() && table.mode() != CaptureMode.FULL) {
        table
            .resetCause()
            .ifPresent(
                cause ->
                    byCause.computeIfAbsent(cause, first -> new ArrayList<>()).add(table.name()));
      }
    }
    return byCause.entrySet().stream()
        .map(
            cause ->
                "Sent "
                    + HumanFormat.firstFew(cause.getValue())
                    + " whole: "
                    + cause.getKey()
                    + ".")
        .toList();
  }

  /**
   * A bar, where the database's statistics say how many rows to expect and are not yet proved
   * wrong.
   */
  public static String progressBar(long done, long expected, Duration elapsed) {
    long rate = done * 1000 / Math.max(1, elapsed.toMillis());
    String pace = HumanFormat.count(done, "change") + ", " + HumanFormat.number(rate) + "/s";
    if (done >= expected || rate == 0) {
      return pace + ", " + HumanFormat.duration(elapsed) + " so far";
    }
    int filled = (int) (done * BAR_WIDTH / expected);
    return "["
        + "#".repeat(filled)
        + "-".repeat(BAR_WIDTH - filled)
        + "] "
        + done * 100 / expected
        + "% "
        + pace
        + ", "
        + HumanFormat.duration(Duration.ofMillis((expected - done) * 1000 / rate))
        + " left";
  }
}
