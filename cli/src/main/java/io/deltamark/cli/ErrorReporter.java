package io.deltamark.cli;

import io.deltamark.cli.config.parsing.SpellingSuggester;
import io.deltamark.cli.console.CommandHost;
import io.deltamark.cli.console.ExitCode;
import io.deltamark.core.DeltamarkException;
import io.deltamark.core.RefusedException;
import io.deltamark.extract.StaleWatermarkException;
import io.deltamark.sandbox.SandboxException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns an error into one line, with no secret in it, and an exit code. */
final class ErrorReporter {
  private static final Pattern URL_WITH_SECRET =
      Pattern.compile("(?is)(?:^|(?<==))(jdbc:|\\w{1,20}://)(?=.*(@|password|pwd|secret|token)).*");
  private static final Pattern NAME = Pattern.compile("--[\\w-]*|-\\w?|[A-Za-z-]{1,20}$");

  private final CommandHost host;
  private final List<String> arguments;

  ErrorReporter(CommandHost host, List<String> arguments) {
    this.host = host;
    this.arguments = arguments;
  }

  ExitCode runReportingErrors(Supplier<ExitCode> work, boolean debug) {
    try {
      return work.get();
    } catch (RuntimeException | Error e) {
      return reportFailure(e, debug);
    }
  }

  ExitCode reportUsageError(ParameterException error) {
    String problem =
        error instanceof UnmatchedArgumentException unmatched && !unmatched.getUnmatched().isEmpty()
            ? describe(unmatched)
            : String.valueOf(error.getMessage()).replaceFirst("^Error: ", "") + ".";
    printError(
        problem + " See `" + error.getCommandLine().getCommandSpec().qualifiedName() + " --help`");
    return ExitCode.REFUSED;
  }

  ExitCode reportFailure(Throwable error, boolean debug) {
    if (error instanceof DeltamarkException || error instanceof SandboxException) {
      printError(String.valueOf(error.getMessage()).strip().replaceAll("\\s*\n\\s*", " "));
    } else if (error instanceof OutOfMemoryError) {
      printError("out of memory. Give Java more, as in JAVA_OPTS=-Xmx2g");
    } else {
      printError(
          "unexpected " + error + (debug ? "" : ". Run again with --debug, and report this"));
    }
    if (debug) {
      StringWriter trace = new StringWriter();
      error.printStackTrace(new PrintWriter(trace));
      withoutSecrets(trace.toString()).replace("\t", "    ").lines().forEach(host::printMessage);
    }
    if (error instanceof RefusedException) {
      return ExitCode.REFUSED;
    }
    return error instanceof StaleWatermarkException ? ExitCode.STALE : ExitCode.FAILED;
  }

  // A stray argument may be a password, so only the name of an option or command is repeated.
  private static String describe(UnmatchedArgumentException error) {
    String first = error.getUnmatched().get(0);
    Matcher name = NAME.matcher(first);
    boolean option = first.startsWith("-");
    if (!name.lookingAt() || (!option && error.getCommandLine().getSubcommands().isEmpty())) {
      return "an argument belongs to no option. Put a list or a glob in quotes, and a URL after --url.";
    }
    if (name.group().equals("--password") || name.group().equals("-p")) {
      return "other users could read a password on the command line. Use DELTAMARK_PASSWORD or --password-file.";
    }
    return "there is no "
        + (option ? "option " : "command ")
        + name.group()
        + "."
        + SpellingSuggester.nearest(
                name.group(),
                option
                    ? error.getCommandLine().getCommandSpec().optionsMap().keySet()
                    : error.getCommandLine().getSubcommands().keySet())
            .map(nearest -> " Did you mean " + nearest + "?")
            .orElse("");
  }

  private void printError(String message) {
    host.printMessage("deltamark: " + withoutSecrets(message));
  }

  /** Hides URLs, since an error quotes a URL that was given to the wrong option. */
  private String withoutSecrets(String message) {
    String safe = message;
    for (String argument : arguments) {
      Matcher url = URL_WITH_SECRET.matcher(argument);
      if (url.find()) {
        // If the URL was read as a path, its double slash has become a single one.
        safe =
            safe.replace(url.group(), "<URL>").replace(url.group().replaceAll("/+", "/"), "<URL>");
      }
    }
    return safe;
  }
}
