package io.deltamark.cli.command.install;

import io.deltamark.capture.Installer;
import io.deltamark.capture.Plan;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
    name = "resume",
    description = {
      "Put the triggers of paused tables back.",
      "The next pull sends those tables whole."
    })
public final class ResumeCommand extends PlanCommand {
  ResumeCommand() {
    super(List.of());
  }

  @Override
  Plan plan() {
    return Installer.of(database()).planResume(tables().capturedSelector());
  }
}
