package io.deltamark.cli.report;

import io.deltamark.core.CaptureMode;
import io.deltamark.core.TableName;
import io.deltamark.extract.PullSummary;
import io.deltamark.extract.PulledTable;
import io.deltamark.extract.Watermark;
import io.deltamark.extract.monitoring.PullProgress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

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

  /**
   * Says why tables were sent whole. A first pull and full mode always do that, so they get no
   * line.
   */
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

  /** The count and the rate, with a bar and the time left if those can be estimated. */
  public static String progressBar(PullProgress.Reading progress) {
    String pace =
        HumanFormat.count(progress.done(), "change")
            + ", "
            + HumanFormat.number(progress.changesPerSecond())
            + "/s, ";
    Optional<Duration> remaining = progress.remaining();
    if (remaining.isEmpty()) {
      return pace + HumanFormat.duration(progress.elapsed()) + " so far";
    }
    int filled = (int) (progress.done() * BAR_WIDTH / progress.expected());
    String bar = "#".repeat(filled) + "-".repeat(BAR_WIDTH - filled);
    long percent = progress.done() * 100 / progress.expected();
    return "["
        + bar
        + "] "
        + percent
        + "% "
        + pace
        + HumanFormat.duration(remaining.get())
        + " left";
  }
}
