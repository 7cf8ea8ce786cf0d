package io.deltamark.cli.command.install;

import io.deltamark.capture.Plan;
import io.deltamark.cli.command.DatabaseCommand;
import io.deltamark.cli.command.TableListFlags;
import io.deltamark.cli.console.CommandHost;
import io.deltamark.cli.console.ExitCode;
import io.deltamark.cli.console.UserPrompt;
import io.deltamark.cli.report.PlanReport;
import io.deltamark.core.RefusedException;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A subcommand that changes the installed capture, or prints the SQL that would. */
public abstract class PlanCommand extends DatabaseCommand {
  @Mixin TableListFlags tables;

  @Option(names = "--dry-run", order = 100, description = "Print the SQL and change nothing.")
  boolean dryRun;

  abstract Plan plan();

  /** Returns only if the plan may be applied. */
  void confirm(Plan plan) {}

  @Override
  protected final ExitCode run() {
    Plan plan = plan();
    PlanReport.planned(plan.steps()).forEach(host()::printMessage);
    plan.warnings().forEach(warning -> host().printMessage("Warning: " + warning));
    if (dryRun) {
      host().print(plan.sql());
      host().printMessage("Nothing was changed.");
    } else if (plan.isEmpty()) {
      host().printMessage("Nothing to do.");
    } else {
      confirm(plan);
      host().printMessage(PlanReport.done(plan.apply()));
    }
    return ExitCode.DONE;
  }

  /** Returns only if the person at the terminal agrees. */
  public static void requireYes(CommandHost host, String action) {
    UserPrompt prompt =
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
