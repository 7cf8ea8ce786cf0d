package io.deltamark.cli.command.install;

import io.deltamark.capture.Installer;
import io.deltamark.cli.command.DatabaseCommand;
import io.deltamark.cli.command.TableListFlags;
import io.deltamark.cli.config.ChosenTables;
import io.deltamark.cli.config.Setting;
import io.deltamark.cli.console.ExitCode;
import io.deltamark.cli.report.FindingReport;
import io.deltamark.core.CaptureMode;
import io.deltamark.core.CaptureRules;
import io.deltamark.core.Finding;
import io.deltamark.extract.Extractor;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "check",
    description = {
      "Check the server, privileges, keys and triggers, before or after install.",
      "Each finding comes with its fix. Exits with 1 if there is a problem. With no table named anywhere, it checks all that are captured."
    })
public final class CheckCommand extends DatabaseCommand {
  @Mixin TableListFlags tables;
  @Mixin CaptureSettings capture;

  @Option(names = "--json", order = 1, description = "Write JSON.")
  boolean json;

  @Option(
      names = "--purge-older-than",
      paramLabel = "TIME",
      order = 42,
      description = "Also check that this user may purge, as a pull with this option does.")
  @Nullable String purgeOlderThan;

  @Override
  protected ExitCode run() {
    ChosenTables choice = tables.choice(settings());
    CaptureRules rules = choice.rules(capture.options());
    boolean purges = settings().get(Setting.PURGE_OLDER_THAN, purgeOlderThan).isPresent();
    Installer installer = capture.installer(database(), settings());
    List<Finding> findings = new ArrayList<>(installer.check(rules));
    if (purges) {
      findings.addAll(installer.checkPurge(choice.capturedSelector()));
    }
    boolean problem = findings.stream().anyMatch(Finding::isProblem);
    Extractor extractor = Extractor.of(database());
    if (rules.rules().stream().anyMatch(rule -> rule.options().mode() == CaptureMode.CLOCK)
        || (!problem
            && extractor.status().tables().stream()
                .anyMatch(table -> table.mode() == CaptureMode.CLOCK))) {
      findings.add(extractor.clockProtection());
    }
    host().print(json ? FindingReport.json(findings) : FindingReport.text(findings));
    return problem ? ExitCode.FINDINGS : ExitCode.DONE;
  }
}
