package io.deltamark.cli.command.compare;

import io.deltamark.cli.command.DatabaseCommand;
import io.deltamark.cli.command.Subcommand;
import io.deltamark.cli.console.ExitCode;
import io.deltamark.replicate.CalcDelta;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "calc-delta",
    description =
        "Put the routine calc_delta into Oracle or PostgreSQL, for callers that have only JDBC.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      CalcDeltaCommands.Install.class,
      CalcDeltaCommands.Uninstall.class,
      CalcDeltaCommands.Changelog.class
    })
public final class CalcDeltaCommands {
  @Command(
      name = "install",
      description = "Create the routine calc_delta in the connection's default schema.")
  static final class Install extends DatabaseCommand {
    @Override
    protected ExitCode run() {
      CalcDelta.install(database());
      host().printMessage("Installed calc_delta.");
      return ExitCode.DONE;
    }
  }

  @Command(name = "uninstall", description = "Drop the routine calc_delta.")
  static final class Uninstall extends DatabaseCommand {
    @Override
    protected ExitCode run() {
      CalcDelta.uninstall(database());
      host().printMessage("Dropped calc_delta.");
      return ExitCode.DONE;
    }
  }

  @Command(
      name = "changelog",
      description = "Print a Liquibase changelog that creates the routine calc_delta.")
  static final class Changelog extends Subcommand {
    @Option(
        names = "--dialect",
        paramLabel = "NAME",
        required = true,
        description = "oracle or postgresql.")
    String dialect = "";

    @Override
    protected ExitCode run() {
      host().print(CalcDelta.changelog(dialect));
      return ExitCode.DONE;
    }
  }
}
