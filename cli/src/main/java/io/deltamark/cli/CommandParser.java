package io.deltamark.cli;

import io.deltamark.cli.command.compare.CalcDeltaCommands;
import io.deltamark.cli.command.compare.ConvergeCommand;
import io.deltamark.cli.command.compare.DiffCommand;
import io.deltamark.cli.command.compare.ScansCommands;
import io.deltamark.cli.command.compare.SquashCommand;
import io.deltamark.cli.command.evaluation.BenchCommand;
import io.deltamark.cli.command.evaluation.DemoCommand;
import io.deltamark.cli.command.evaluation.SelftestCommand;
import io.deltamark.cli.command.install.CheckCommand;
import io.deltamark.cli.command.install.GenerateCommand;
import io.deltamark.cli.command.install.InitCommand;
import io.deltamark.cli.command.install.InstallCommand;
import io.deltamark.cli.command.install.PauseCommand;
import io.deltamark.cli.command.install.ResumeCommand;
import io.deltamark.cli.command.install.UninstallCommand;
import io.deltamark.cli.command.maintenance.AckCommand;
import io.deltamark.cli.command.maintenance.ConsumersCommands;
import io.deltamark.cli.command.maintenance.PurgeCommand;
import io.deltamark.cli.command.maintenance.StatusCommand;
import io.deltamark.cli.command.pull.PullCommand;
import io.deltamark.cli.command.pull.SyncCommand;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The options that every subcommand has, and the list of subcommands. */
@Command(
    name = "deltamark",
    description = "Trigger-based change capture that never loses a change.",
    synopsisSubcommandLabel = "COMMAND",
    footer = "%nRun `deltamark COMMAND --help` for a command's options.")
final class CommandParser {
  static final List<Class<?>> SUBCOMMANDS =
      List.of(
          DemoCommand.class,
          InitCommand.class,
          CheckCommand.class,
          InstallCommand.class,
          GenerateCommand.class,
          PullCommand.class,
          SyncCommand.class,
          DiffCommand.class,
          ConvergeCommand.class,
          ScansCommands.class,
          SquashCommand.class,
          CalcDeltaCommands.class,
          StatusCommand.class,
          AckCommand.class,
          ConsumersCommands.class,
          PurgeCommand.class,
          PauseCommand.class,
          ResumeCommand.class,
          UninstallCommand.class,
          SelftestCommand.class,
          BenchCommand.class,
          CompletionCommand.class);

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      order = 1001,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      order = 1002,
      description = "Show the version.")
  boolean version;

  @Option(
      names = "--debug",
      scope = ScopeType.INHERIT,
      order = 1000,
      description = "Show the stack trace of an error.")
  boolean debug;
}
