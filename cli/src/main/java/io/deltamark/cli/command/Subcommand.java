package io.deltamark.cli.command;

import static java.util.Objects.requireNonNull;

import io.deltamark.cli.config.Setting;
import io.deltamark.cli.config.parsing.RawValue;
import io.deltamark.cli.console.CommandHost;
import io.deltamark.cli.console.ExitCode;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A subcommand. To add one, extend this or {@link DatabaseCommand}, and list it in {@code
 * RootCommand}.
 */
public abstract class Subcommand {
  private @Nullable CommandHost host;

  /** Does the work. A {@link DeltamarkException} becomes one line and its exit code. */
  protected abstract ExitCode run();

  /**
   * Comes first, even if the command line was refused. Returns where all messages go from now on.
   */
  public final CommandHost attach(CommandHost process) {
    host = process;
    host = reportingTo(process);
    return host;
  }

  protected CommandHost reportingTo(CommandHost process) {
    return process;
  }

  public final ExitCode execute() {
    return run();
  }

  /** Comes last, however the command ended. Returns the code to exit with. */
  public ExitCode conclude(ExitCode code) {
    return code;
  }

  protected final CommandHost host() {
    return requireNonNull(host);
  }

  /** The path that a flag names. */
  protected final Path path(String flag, String text) {
    return Setting.path(new RawValue.Text(flag, text), host().workingFolder());
  }
}
