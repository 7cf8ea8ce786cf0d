package io.deltamark.cli.command.evaluation;

import io.deltamark.cli.command.DatabaseCommand;
import io.deltamark.cli.console.ExitCode;
import io.deltamark.cli.selftest.Selftest;
import picocli.CommandLine.Command;

@Command(
    name = "selftest",
    description = {
      "Prove on your own database that no change is lost.",
      "Runs short scenarios on scratch tables named dm_selftest_*, prints a line for each, and removes them. It needs the rights of install and to create tables, and a dozen connections. Exits with 1 if a scenario fails."
    })
public final class SelftestCommand extends DatabaseCommand {
  @Override
  protected ExitCode run() {
    Selftest selftest = new Selftest(database(), line -> host().print(line + "\n"));
    host().onStop(selftest::stop);
    return selftest.run() ? ExitCode.DONE : ExitCode.FINDINGS;
  }
}
