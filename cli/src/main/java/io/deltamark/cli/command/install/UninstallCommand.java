package io.deltamark.cli.command.install;

import io.deltamark.capture.Installer;
import io.deltamark.capture.Plan;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "uninstall",
    description = {
      "Remove capture from tables and, with the last one, all else that Deltamark created.",
      "With no table named anywhere, it removes capture from all."
    })
public final class UninstallCommand extends PlanCommand {
  @Option(
      names = {"-y", "--yes"},
      order = 101,
      description = "Do not ask. Needed when there is no terminal.")
  boolean yes;

  @Option(
      names = "--leave-unused",
      order = 102,
      description = "On Oracle, stop at SET UNUSED instead of dropping the stamp columns.")
  boolean leaveUnused;

  @Override
  Plan plan() {
    return Installer.of(database())
        .planUninstall(tables.choice(settings()).capturedSelector(), leaveUnused);
  }

  @Override
  void confirm(Plan plan) {
    if (!yes) {
      requireYes(host(), "uninstall");
    }
  }
}
