package io.deltamark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.deltamark.cli.command.Subcommand;
import io.deltamark.cli.console.CommandHost;
import io.deltamark.cli.console.ExitCode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** Parses a command line and runs it. */
public final class Cli {
  private static final int HELP_WIDTH = 100;

  private Cli() {}

  /** Runs a command to its end, and reports any error as one line on standard error. */
  public static ExitCode run(CommandHost host, String... arguments) {
    CommandParser root = new CommandParser();
    try {
      return run(host, parser(root, arguments).parseArgs(arguments), root, List.of(arguments));
    } catch (ParameterException e) {
      Function<ErrorReporter, ExitCode> refusal = errors -> errors.reportUsageError(e);
      return e.getCommandLine().getCommandSpec().userObject() instanceof Subcommand command
          ? within(command, host, root, List.of(arguments), refusal)
          : refusal.apply(new ErrorReporter(host, List.of(arguments)));
    } catch (RuntimeException | Error e) {
      return new ErrorReporter(host, List.of(arguments)).reportFailure(e, root.debug);
    }
  }

  /** Runs work with its errors reported, and the command concluded, in the command's own way. */
  private static ExitCode within(
      Subcommand command,
      CommandHost host,
      CommandParser root,
      List<String> arguments,
      Function<ErrorReporter, ExitCode> work) {
    ErrorReporter errors = new ErrorReporter(command.attach(host), arguments);
    ExitCode code = errors.runReportingErrors(() -> work.apply(errors), root.debug);
    ExitCode concluded = errors.runReportingErrors(() -> command.conclude(code), root.debug);
    return code == ExitCode.DONE || concluded == ExitCode.STOPPED ? concluded : code;
  }

  /**
   * A parser for these arguments; with none, for all commands. Reading a command's options takes
   * time.
   */
  static CommandLine parser(CommandParser root, String... arguments) {
    List<Class<?>> named =
        CommandParser.SUBCOMMANDS.stream()
            .filter(
                command ->
                    arguments.length > 0
                        && command.getAnnotation(Command.class).name().equals(arguments[0]))
            .toList();
    CommandLine parser = new CommandLine(root);
    (named.isEmpty() ? CommandParser.SUBCOMMANDS : named).forEach(parser::addSubcommand);
    parser
        .setExpandAtFiles(false)
        .setPosixClusteredShortOptionsAllowed(false)
        .setSubcommandsCaseInsensitive(true)
        .setOptionsCaseInsensitive(true)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setUsageHelpWidth(HELP_WIDTH)
        .setUsageHelpLongOptionsMaxWidth(28);
    shortenHelp(parser);
    return parser;
  }

  private static void shortenHelp(CommandLine command) {
    command.getCommandSpec().usageMessage().abbreviateSynopsis(true).sortOptions(false);
    command.getSubcommands().values().forEach(Cli::shortenHelp);
  }

  private static ExitCode run(
      CommandHost host, ParseResult parsed, CommandParser root, List<String> arguments) {
    List<CommandLine> commands = parsed.asCommandLineList();
    CommandLine last = commands.get(commands.size() - 1);
    if (commands.stream().anyMatch(CommandLine::isUsageHelpRequested)) {
      host.print(last.getUsageMessage(Help.Ansi.OFF));
      return ExitCode.DONE;
    }
    if (parsed.isVersionHelpRequested()) {
      host.print("deltamark " + version() + "\n");
      return ExitCode.DONE;
    }
    if (last.getCommandSpec().userObject() instanceof Subcommand command) {
      return within(command, host, root, arguments, errors -> command.execute());
    }
    last.getUsageMessage(Help.Ansi.OFF).lines().forEach(host::printMessage);
    return ExitCode.REFUSED;
  }

  private static String version() {
    try (InputStream in = requireNonNull(Cli.class.getResourceAsStream("version.txt"))) {
      return new String(in.readAllBytes(), UTF_8).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
