package io.deltamark.cli.command.pull;

import static java.util.Objects.requireNonNull;

import io.deltamark.cli.command.DatabaseCommand;
import io.deltamark.cli.command.FollowFlags;
import io.deltamark.cli.command.RequestFlags;
import io.deltamark.cli.command.TableListFlags;
import io.deltamark.cli.config.ChosenTables;
import io.deltamark.cli.config.Setting;
import io.deltamark.cli.config.Settings;
import io.deltamark.cli.config.parsing.RawValue;
import io.deltamark.cli.console.CommandHost;
import io.deltamark.cli.console.ExitCode;
import io.deltamark.cli.console.LogFormat;
import io.deltamark.cli.pipeline.FollowOptions;
import io.deltamark.cli.pipeline.LoggingHost;
import io.deltamark.cli.pipeline.PipelineRunner;
import io.deltamark.cli.pipeline.PipelineStopper;
import io.deltamark.cli.pipeline.SummaryFile;
import io.deltamark.core.DeltamarkException;
import io.deltamark.core.RefusedException;
import io.deltamark.core.TableSelector;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that runs a pipeline, with what a scheduler needs to know of it. */
public abstract class PipelineCommand extends DatabaseCommand {
  private static final Duration FOLLOWER_PATIENCE = Duration.ofSeconds(8);
  private static final Duration SINGLE_PULL_PATIENCE = Duration.ofSeconds(3);

  @Mixin TableListFlags tables;
  @Mixin RequestFlags reading;
  @Mixin FollowFlags following;

  @Option(
      names = "--reload",
      paramLabel = "TABLES",
      order = 6,
      description =
          "Send these tables whole, once: a reset and then every row. The others go on as usual.")
  @Nullable String reload;

  @Option(
      names = "--purge-older-than",
      paramLabel = "TIME",
      order = 12,
      description = "After pulling, purge audit rows of this age, such as 7d.")
  @Nullable String purgeOlderThan;

  @Option(
      names = "--summary",
      paramLabel = "FILE",
      order = 15,
      description =
          "Write how the run ended and what it sent to this file, as JSON, also after a failure.")
  @Nullable String summary;

  @Option(
      names = "--log-format",
      paramLabel = "FORMAT",
      order = 16,
      description = "How to write the lines on standard error: text (default) or json.")
  @Nullable String logFormat;

  private final String name;
  private final PipelineStopper stopper = new PipelineStopper();
  private @Nullable LoggingHost log;
  private Optional<SummaryFile> summaryFile = Optional.empty();

  PipelineCommand(String name) {
    this.name = name;
  }

  /** Settings that cannot be read are reported by the run, in as much of this form as is known. */
  @Override
  protected final CommandHost reportingTo(CommandHost process) {
    Settings known =
        readable(this::settings)
            .orElseGet(() -> Settings.withoutFile(process.environment(), process.workingFolder()));
    LogFormat format =
        readable(() -> known.get(Setting.LOG_FORMAT, logFormat))
            .flatMap(chosen -> chosen)
            .orElse(LogFormat.TEXT);
    summaryFile = readable(() -> summaryFile(known)).flatMap(file -> file);
    log = new LoggingHost(process, format, following.follow);
    return log;
  }

  private static <T> Optional<T> readable(Supplier<T> read) {
    try {
      return Optional.of(read.get());
    } catch (DeltamarkException reportedLater) {
      return Optional.empty();
    }
  }

  private Optional<SummaryFile> summaryFile(Settings settings) {
    return settings
        .get(Setting.SUMMARY, summary)
        .map(
            file -> {
              if (ownFiles(settings)
                  .anyMatch(
                      own ->
                          own.toAbsolutePath()
                              .normalize()
                              .equals(file.toAbsolutePath().normalize()))) {
                throw new RefusedException(
                    file,
                    "it holds the state or the configuration",
                    "Name another file for the summary");
              }
              return new SummaryFile(file, name);
            });
  }

  /** The files that a summary must not replace. */
  Stream<Path> ownFiles(Settings settings) {
    return Stream.of(settings.file(config));
  }

  /** Reads the flags that all such commands have, and from now on lets a signal stop the run. */
  final PipelineRunner prepare(ChosenTables choice) {
    // Those that could not be read before fail here.
    settings().get(Setting.LOG_FORMAT, logFormat);
    summaryFile = summaryFile.or(() -> summaryFile(settings()));
    Optional<FollowOptions> follower = following.read(settings(), choice);
    host().onStop(stopper::requestStop);
    host()
        .onStopTimeout(
            follower.isPresent() ? FOLLOWER_PATIENCE : SINGLE_PULL_PATIENCE, this::reportStuck);
    return new PipelineRunner(
        requireNonNull(log),
        summaryFile,
        stopper,
        follower,
        settings().get(Setting.PURGE_OLDER_THAN, purgeOlderThan),
        Optional.ofNullable(reload)
            .map(list -> new RawValue.Text("--reload", list).parse(TableSelector::of)));
  }

  private void reportStuck() {
    host()
        .printMessage(
            "deltamark: stopped while waiting for the database or the output. The watermark has not moved");
    conclude(ExitCode.STOPPED);
  }

  @Override
  public final ExitCode conclude(ExitCode code) {
    ExitCode outcome =
        code == ExitCode.FAILED && stopper.isStopRequested() ? ExitCode.STOPPED : code;
    summaryFile.ifPresent(file -> file.write(outcome, requireNonNull(log)));
    return outcome;
  }
}
