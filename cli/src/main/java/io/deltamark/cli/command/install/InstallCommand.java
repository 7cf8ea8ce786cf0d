package io.deltamark.cli.command.install;

import io.deltamark.capture.Plan;
import io.deltamark.core.CaptureRules;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "install",
    description = {
      "Put capture on tables, repair it, or change its mode.",
      "Says what it adds and, on a terminal, asks first. What would stop a subscriber always needs a yes. Where all is as asked, it writes nothing."
    })
public final class InstallCommand extends PlanCommand {
  @Mixin CaptureSettings capture;

  @Option(
      names = {"-y", "--yes"},
      order = 101,
      description = "Do not ask.")
  boolean yes;

  @Override
  Plan plan() {
    CaptureRules rules = tables.choice(settings()).required().rules(capture.options());
    return capture.installer(database(), settings()).planInstall(rules);
  }

  @Override
  void confirm(Plan plan) {
    if (!yes && (host().prompt().isPresent() || plan.needsConfirmation())) {
      requireYes(host(), "install");
    }
  }
}
