package io.deltamark.cli.command.pull;

import static java.util.Objects.requireNonNullElse;

import io.deltamark.cli.command.OutputFlags;
import io.deltamark.cli.command.TargetFlags;
import io.deltamark.cli.config.ChosenTables;
import io.deltamark.cli.config.Setting;
import io.deltamark.cli.config.parsing.RawValue;
import io.deltamark.cli.console.ExitCode;
import io.deltamark.cli.pipeline.PipelineRunner;
import io.deltamark.cli.report.HumanFormat;
import io.deltamark.core.Database;
import io.deltamark.core.RefusedException;
import io.deltamark.core.TableName;
import io.deltamark.extract.LoadOptions;
import io.deltamark.extract.PullRequest;
import io.deltamark.replicate.Counts;
import io.deltamark.replicate.Deletes;
import io.deltamark.replicate.Replacement;
import io.deltamark.replicate.Sync;
import io.deltamark.replicate.SyncOptions;
import io.deltamark.replicate.SyncReport;
import io.deltamark.replicate.Target;
import io.deltamark.replicate.VerificationReport;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "sync",
    description = {
      "Keep a mirror, or a history, of the captured tables in another database.",
      "Missing tables are created. Each pull commits together with its watermark, which the target keeps, and only rows that differ are written."
    })
public final class SyncCommand extends PipelineCommand {
  @Mixin TargetFlags target;

  @Option(
      names = "--target-schema",
      paramLabel = "SCHEMA",
      order = -6,
      description =
          "The schema of all the target's tables. Default: the target's default schema; from PostgreSQL to PostgreSQL, the source's.")
  @Nullable String schema;

  @Option(
      names = "--history",
      order = 1,
      description = "Keep each version of each row, with valid_from and valid_to.")
  @Nullable Boolean history;

  @Option(
      names = "--untracked",
      paramLabel = "COLUMNS",
      order = 2,
      description =
          "In a history, the columns whose changes open no version, as column or table.column.")
  @Nullable String untracked;

  @Option(
      names = "--deletes",
      paramLabel = "CHOICE",
      order = 3,
      description = "apply (default), mark in dm_deleted_at, or ignore.")
  @Nullable String deletes;

  @Option(
      names = "--replace",
      paramLabel = "RULE",
      order = 4,
      description =
          "What to store for a value that a column cannot hold, instead of stopping: table.column=null, =nearest or ='constant'. May be repeated.")
  @Nullable List<String> replace;

  @Option(
      names = "--verify",
      order = 8,
      description =
          "Compare every row with the source, at the snapshot that the target was brought to. Exits with 1 if any differs.")
  boolean verify;

  @Option(names = "--repair", order = 9, description = "Verify, and fix what differs.")
  boolean repair;

  @Option(
      names = "--jobs",
      paramLabel = "N",
      order = 37,
      description = "The chunks of big tables that are copied at once. Default: 2.")
  @Nullable String jobs;

  @Option(
      names = "--chunk-rows",
      paramLabel = "N",
      order = 38,
      description = "The rows of a chunk. Default: as many as take some seconds.")
  @Nullable String chunkRows;

  public SyncCommand() {
    super("sync");
  }

  @Override
  protected ExitCode run() {
    ChosenTables choice = tables.choice(settings());
    PullRequest request = reading.request(settings(), choice, Setting.SYNC_CONSUMER);
    PipelineRunner run = prepare(choice);
    if (run.following().isPresent() && (verify || repair)) {
      throw new RefusedException(
          "--verify",
          "it reads every row, and --follow would do that for each change",
          "Run it alone");
    }
    SyncOptions options = options();
    LoadOptions load = OutputFlags.load(settings(), jobs, chunkRows);
    Database other =
        target
            .database(settings(), host())
            .map(this::withIdleTimeout)
            .orElseThrow(
                () ->
                    new RefusedException(
                        "--target",
                        "no target is named",
                        "Give --target, set DELTAMARK_TARGET, or write `target` in deltamark.yaml"));
    try (Target open = Sync.of(database(), other, options).open()) {
      run.run(open, database(), request, load);
      return report(open.report(), options.isHistory());
    }
  }

  private SyncOptions options() {
    SyncOptions options =
        settings().isOn(Setting.HISTORY, history) ? SyncOptions.history() : SyncOptions.mirror();
    List<Replacement> rules =
        new ArrayList<>(settings().get(Setting.REPLACE, null).orElse(List.of()));
    requireNonNullElse(replace, List.<String>of())
        .forEach(rule -> rules.add(new RawValue.Text("--replace", rule).parse(Replacement::parse)));
    return settings()
        .get(Setting.TARGET_SCHEMA, schema)
        .map(options::withSchema)
        .orElse(options)
        .withDeletes(settings().get(Setting.DELETES, deletes).orElse(Deletes.APPLY))
        .withUntracked(settings().get(Setting.UNTRACKED, untracked).orElse(List.of()))
        .withReplacements(rules)
        .withNotices(host()::printMessage)
        .withVerification(
            repair
                ? SyncOptions.Verification.REPAIR
                : verify ? SyncOptions.Verification.REPORT : SyncOptions.Verification.NONE);
  }

  private ExitCode report(SyncReport report, boolean versions) {
    Counts written = report.written();
    host()
        .printMessage(
            written.total() == 0
                ? "No row of the target had to be written."
                : (versions
                        ? "Versions in the target: %s opened, %s overwritten, %s closed by a delete."
                        : "Rows of the target: %s inserted, %s updated, %s deleted.")
                    .formatted(
                        HumanFormat.number(written.inserts()),
                        HumanFormat.number(written.updates()),
                        HumanFormat.number(written.deletes())));
    VerificationReport details = report.verification();
    report
        .differences()
        .forEach((table, counts) -> host().printMessage(difference(table, counts, details)));
    if ((verify || repair) && report.differences().isEmpty()) {
      host()
          .printMessage(
              "Verified: the target equals the source"
                  + (details.replacedValues() == 0
                      ? "."
                      : ", but for "
                          + HumanFormat.count(details.replacedValues(), "replaced value")
                          + "."));
    }
    if (repair || report.differences().isEmpty()) {
      return details.unrepaired().isEmpty() ? ExitCode.DONE : ExitCode.FINDINGS;
    }
    host().printMessage("Add --repair to fix that, or see the rows with `deltamark diff`.");
    return ExitCode.FINDINGS;
  }

  private String difference(TableName table, Counts counts, VerificationReport details) {
    List<String> columns = details.columns().getOrDefault(table, List.of());
    String found =
        counts
            + "."
            + (columns.isEmpty()
                ? ""
                : " The columns that differ: " + String.join(", ", columns) + ".");
    Long left = details.unrepaired().get(table);
    if (left != null) {
      return table
          + " still differs in "
          + HumanFormat.count(left, "row")
          + ", so the repair did not help: the target changes what is written to it, as by a trigger. It had "
          + found;
    }
    return (repair ? "Repaired " + table + ": " : table + " differs: ") + found;
  }
}
