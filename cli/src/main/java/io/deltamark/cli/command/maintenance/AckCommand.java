package io.deltamark.cli.command.maintenance;

import io.deltamark.cli.command.DatabaseCommand;
import io.deltamark.cli.config.Setting;
import io.deltamark.cli.config.parsing.RawValue;
import io.deltamark.cli.console.ExitCode;
import io.deltamark.cli.report.HumanFormat;
import io.deltamark.core.RefusedException;
import io.deltamark.extract.Extractor;
import io.deltamark.extract.StateFile;
import io.deltamark.extract.Watermark;
import io.deltamark.extract.files.Manifest;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "ack",
    description = {
      "Record that a pull has been safely loaded.",
      "With --manifest or --watermark it moves the state file there, as `pull --no-advance` needs. For a consumer, purge then keeps only what comes after."
    })
public final class AckCommand extends DatabaseCommand {
  @Option(
      names = "--consumer",
      paramLabel = "NAME",
      order = 1,
      description = "The consumer. A new name is registered.")
  @Nullable String consumer;

  @Option(
      names = "--state",
      paramLabel = "FILE",
      order = 2,
      description = "The state file to move. With no watermark named, the consumer is moved to it.")
  @Nullable String state;

  @Option(
      names = "--manifest",
      paramLabel = "PULL",
      order = 3,
      description = "The folder of the loaded pull, or its manifest.json.")
  @Nullable String manifest;

  @Option(
      names = "--watermark",
      paramLabel = "WATERMARK",
      order = 4,
      description = "Its watermark, in place of --manifest.")
  @Nullable String watermark;

  @Override
  protected ExitCode run() {
    Optional<String> name = settings().get(Setting.CONSUMER, consumer);
    Optional<Path> file = settings().get(Setting.STATE, state);
    Optional<Watermark> loaded = loaded();
    if (loaded.isEmpty() && (name.isEmpty() || file.isEmpty())) {
      throw new RefusedException(
          "ack",
          "no watermark is named",
          "Give --manifest or --watermark, or --consumer with --state");
    }
    if (name.isEmpty() && file.isEmpty()) {
      throw new RefusedException(
          "ack", "no consumer or state file is named", "Give --consumer, --state or both");
    }
    try (StateFile stored = file.map(StateFile::open).orElse(null)) {
      Watermark before = stored == null ? Watermark.NONE : stored.read();
      if (loaded.isEmpty() && before.tables().isEmpty()) {
        throw new RefusedException(
            file.orElseThrow(), "it is missing or empty", "Name the state file of a finished pull");
      }
      Watermark finished = loaded.orElse(before);
      // The source may refuse the watermark, and then the state must not have moved.
      if (name.isPresent()) {
        Extractor.of(database()).ack(name.get(), finished);
        host()
            .printMessage(
                "Consumer "
                    + name.get()
                    + " has finished with this watermark, for "
                    + HumanFormat.count(finished.tables().size(), "table")
                    + ".");
      }
      if (stored != null && loaded.isPresent()) {
        stored.write(finished);
        host().printMessage("The next pull starts from this watermark.");
      }
    }
    return ExitCode.DONE;
  }

  private Optional<Watermark> loaded() {
    if (watermark != null && manifest != null) {
      throw new RefusedException(
          "--watermark", "--manifest names a watermark too", "Give one of the two");
    }
    if (manifest != null) {
      return Optional.of(Manifest.watermarkOf(path("--manifest", manifest)));
    }
    return Optional.ofNullable(watermark)
        .map(text -> new RawValue.Text("--watermark", text).parse(Watermark::parse));
  }
}
