package io.deltamark.cli.command.evaluation;

import io.deltamark.cli.command.DatabaseCommand;
import io.deltamark.cli.console.ExitCode;
import io.deltamark.core.text.Printable;
import io.deltamark.selftest.Selftest;
import picocli.CommandLine.Command;

@Command(
    name = "selftest",
    description = {
      "Prove on your own database that no change is lost.",
      "Runs short scenarios on scratch tables named dm_selftest_*, prints a line for each, and removes them. It needs the rights of install and to create tables, and a dozen connections. Exits with 1 if a scenario fails."
    })
public final class SelftestCommand extends DatabaseCommand {
  @Override
  public ExitCode run() {
    Selftest selftest = Selftest.of(database());
    host().onStop(selftest::stop);
    Selftest.Report report = selftest.run(this::printResult);
    String end = report.stopped() ? ", and the rest were not run.\n" : ".\n";
    host().print(report.passed() + " passed, " + report.failed() + " failed" + end);
    return report.isSuccess() ? ExitCode.DONE : ExitCode.FINDINGS;
  }

  private void printResult(Selftest.ScenarioResult result) {
    String title = "%-5s  %s".formatted(result.mode(), result.scenario());
    String line =
        result.failure().map(why -> "FAIL  " + title + ": " + why).orElse("ok    " + title);
    host().print(Printable.escape(line) + "\n");
  }
}
