package io.deltamark.cli.command.maintenance;

import io.deltamark.cli.command.DatabaseCommand;
import io.deltamark.cli.console.ExitCode;
import io.deltamark.cli.report.StatusReport;
import io.deltamark.extract.Extractor;
import io.deltamark.extract.Status;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "consumers",
    description = "List or drop the named consumers.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {ConsumersCommands.Listing.class, ConsumersCommands.Drop.class})
public final class ConsumersCommands {
  @Command(name = "list", description = "Show each consumer's lag, and who holds purge back.")
  static final class Listing extends DatabaseCommand {
    @Option(names = "--json", order = 1, description = "Write JSON.")
    boolean json;

    @Override
    protected ExitCode run() {
      Status status = Extractor.of(database()).status();
      host().print(json ? StatusReport.consumersJson(status) : StatusReport.consumersText(status));
      return ExitCode.DONE;
    }
  }

  @Command(name = "drop", description = "Forget a consumer, so that it no longer holds purge back.")
  static final class Drop extends DatabaseCommand {
    @Parameters(paramLabel = "NAME", description = "The consumer.")
    String name = "";

    @Override
    protected ExitCode run() {
      Extractor.of(database()).dropConsumer(name);
      host().printMessage("Dropped consumer " + name + ".");
      return ExitCode.DONE;
    }
  }
}
