package io.deltamark.cli.command.pull;

import io.deltamark.cli.command.OutputFlags;
import io.deltamark.cli.config.ChosenTables;
import io.deltamark.cli.config.Setting;
import io.deltamark.cli.config.Settings;
import io.deltamark.cli.config.parsing.RawValue;
import io.deltamark.cli.console.ExitCode;
import io.deltamark.cli.pipeline.FollowOptions;
import io.deltamark.cli.pipeline.PipelineRunner;
import io.deltamark.cli.pipeline.PullOutputOptions;
import io.deltamark.cli.pipeline.PullOutputSink;
import io.deltamark.core.RefusedException;
import io.deltamark.extract.PullRequest;
import io.deltamark.extract.StateFile;
import io.deltamark.extract.Watermark;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "pull",
    description = {
      "Write what changed since a watermark, as JSON Lines or as files.",
      "With no watermark it writes every row. The last line holds the next watermark. With no table named anywhere, it pulls all that are captured."
    })
public final class PullCommand extends PipelineCommand {
  @Mixin OutputFlags writing;

  @Option(
      names = "--state",
      paramLabel = "FILE",
      order = 1,
      description =
          "Start from the watermark in this file, and replace it once the output is written.")
  @Nullable String state;

  @Option(
      names = "--since",
      paramLabel = "WATERMARK",
      order = 2,
      description = "Start from this watermark, and keep no state.")
  @Nullable String since;

  @Option(
      names = "--start-now",
      order = 3,
      description =
          "Send no row, and give the tables that have no position one that starts now. Copy them by other means afterwards.")
  boolean startNow;

  @Option(names = "--keys-only", order = 4, description = "Write keys without their rows.")
  @Nullable Boolean keysOnly;

  public PullCommand() {
    super("pull");
  }

  @Override
  Stream<Path> ownFiles(Settings settings) {
    return Stream.concat(super.ownFiles(settings), settings.get(Setting.STATE, state).stream());
  }

  @Override
  protected ExitCode run() {
    ChosenTables choice = tables.choice(settings());
    PullRequest request = request(choice);
    PipelineRunner run = prepare(choice);
    Optional<FollowOptions> follower = run.following();
    PullOutputOptions output = writing.read(settings(), follower.isPresent());
    if (startNow && follower.isPresent()) {
      throw new RefusedException(
          "--start-now",
          "the tables must be copied before they are followed",
          "Run it alone, copy them, and then add --follow");
    }
    try (StateFile file = stateFile();
        PullOutputSink destination = new PullOutputSink(host(), output, file, request.since())) {
      if (startNow) {
        run.startNow(destination, database(), request);
      } else {
        run.run(destination, database(), request, output.load());
      }
    }
    return ExitCode.DONE;
  }

  private PullRequest request(ChosenTables choice) {
    return reading
        .request(settings(), choice, Setting.CONSUMER)
        .withSince(
            since == null
                ? Watermark.NONE
                : new RawValue.Text("--since", since).parse(Watermark::parse))
        .withKeysOnly(settings().isOn(Setting.KEYS_ONLY, keysOnly));
  }

  private @Nullable StateFile stateFile() {
    if (since != null && state != null) {
      throw new RefusedException("--since", "--state names a watermark too", "Give one of the two");
    }
    return since != null
        ? null
        : settings().get(Setting.STATE, state).map(StateFile::open).orElse(null);
  }
}
