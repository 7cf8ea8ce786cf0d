package io.deltamark.cli.command.maintenance;

import io.deltamark.cli.command.DatabaseCommand;
import io.deltamark.cli.config.Setting;
import io.deltamark.cli.console.ExitCode;
import io.deltamark.cli.report.HumanFormat;
import io.deltamark.cli.report.StatusReport;
import io.deltamark.extract.Extractor;
import io.deltamark.extract.Status;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "status",
    description = "Show each captured table's health and audit size, and each consumer's lag.")
public final class StatusCommand extends DatabaseCommand {
  @Option(names = "--json", description = "Write JSON.")
  boolean json;

  @Option(
      names = "--max-lag",
      paramLabel = "TIME",
      description = "Exit with 1 if a consumer's lag is more than this, such as 5m.")
  @Nullable String maxLag;

  @Override
  protected ExitCode run() {
    Optional<Duration> limit = settings().get(Setting.MAX_LAG, maxLag);
    Status status = Extractor.of(database()).status();
    host().print(json ? StatusReport.json(status) : StatusReport.text(status));
    return limit.isPresent() ? checkLag(status, limit.get()) : ExitCode.DONE;
  }

  private ExitCode checkLag(Status status, Duration limit) {
    if (status.consumers().isEmpty()) {
      host()
          .printMessage(
              "warning: no consumer is named, so --max-lag has nothing to check. Pull with --consumer.");
    }
    List<Status.ConsumerStatus> late =
        status.consumers().stream()
            .filter(consumer -> consumer.lag().compareTo(limit) > 0)
            .toList();
    late.forEach(
        consumer ->
            host()
                .printMessage(
                    "The lag of consumer "
                        + consumer.name()
                        + " is "
                        + StatusReport.lag(consumer)
                        + ", past the limit of "
                        + HumanFormat.duration(limit)
                        + "."));
    return late.isEmpty() ? ExitCode.DONE : ExitCode.FINDINGS;
  }
}
