package io.deltamark.cli.command.install;

import io.deltamark.capture.Plan;
import io.deltamark.core.CaptureRules;
import picocli.CommandLine.Command;

@Command(
    name = "install",
    description = {
      "Put capture on tables, repair it, or change its mode.",
      "Says what it adds and, on a terminal, asks first. What would stop a subscriber always needs a yes. Where all is as asked, it writes nothing."
    })
public final class InstallCommand extends PlanCommand {
  InstallCommand() {
    super(CaptureSettings.flags());
    accept(YES.withHelp("", "Do not ask."));
  }

  @Override
  Plan plan() {
    CaptureRules rules = tables().required().rules();
    return CaptureSettings.installer(database(), settings()).planInstall(rules);
  }

  @Override
  void confirm(Plan plan) {
    if (host().prompt().isPresent() || plan.needsConfirmation()) {
      requireConfirmation("install");
    }
  }
}
