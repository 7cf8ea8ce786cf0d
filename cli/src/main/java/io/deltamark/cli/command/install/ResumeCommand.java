package io.deltamark.cli.command.install;

import io.deltamark.capture.Installer;
import io.deltamark.capture.Plan;
import picocli.CommandLine.Command;

@Command(
    name = "resume",
    description = {
      "Put the triggers of paused tables back.",
      "The next pull sends those tables whole."
    })
public final class ResumeCommand extends PlanCommand {
  @Override
  Plan plan() {
    return Installer.of(database()).planResume(tables.choice(settings()).capturedSelector());
  }
}
