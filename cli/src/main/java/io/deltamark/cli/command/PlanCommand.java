package io.deltamark.cli.command;

import io.deltamark.capture.Plan;
import io.deltamark.cli.console.ExitCode;
import io.deltamark.cli.console.Host;
import io.deltamark.cli.console.Prompt;
import io.deltamark.cli.report.StepReport;
import io.deltamark.core.RefusedException;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A subcommand that changes the installed capture, or prints the SQL that would. */
abstract class PlanCommand extends DatabaseCommand {
  @Mixin TableListFlags tables;

  @Option(names = "--dry-run", order = 100, description = "Print the SQL and change nothing.")
  boolean dryRun;

  abstract Plan plan();

  /** Returns only if the plan may be applied. */
  void confirm(Plan plan) {}

  @Override
  protected final ExitCode run() {
    Plan plan = plan();
    StepReport.planned(plan.steps()).forEach(host()::say);
    plan.warnings().forEach(warning -> host().say("Warning: " + warning));
    if (dryRun) {
      host().print(plan.sql());
      host().say("Nothing was changed.");
    } else if (plan.isEmpty()) {
      host().say("Nothing to do.");
    } else {
      confirm(plan);
      host().say(StepReport.done(plan.apply()));
    }
    return ExitCode.DONE;
  }

  /** Returns only if the person at the terminal agrees. */
  static void requireYes(Host host, String action) {
    Prompt prompt =
        host.prompt()
            .orElseThrow(
                () ->
                    new RefusedException(
                        action,
                        "it is not confirmed, and there is no terminal to ask on",
                        "Add --yes"));
    if (!prompt.ask("Go ahead and " + action + "? [y/N] ").strip().matches("(?i)y|yes")) {
      throw new RefusedException(action, "the answer was not yes", "Nothing was changed");
    }
  }
}
