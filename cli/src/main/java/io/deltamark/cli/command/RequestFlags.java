package io.deltamark.cli.command;

import io.deltamark.cli.config.ChosenTables;
import io.deltamark.cli.config.Setting;
import io.deltamark.cli.config.Settings;
import io.deltamark.cli.config.parsing.RawValue;
import io.deltamark.core.CaptureMode;
import io.deltamark.core.RefusedException;
import io.deltamark.extract.PullRequest;
import io.deltamark.extract.Watermark;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say what is pulled, for {@code pull} and {@code sync}. */
public final class RequestFlags extends ReadingFlags {
  @Option(
      names = "--consumer",
      paramLabel = "NAME",
      order = 5,
      description =
          "Record the starting watermark in the source, so that purge keeps what this consumer needs.")
  @Nullable String consumer;

  @Option(
      names = "--resync",
      order = 6,
      description =
          "Where the watermark no longer applies, send the tables concerned whole instead of stopping.")
  @Nullable Boolean resync;

  @Option(
      names = "--overlap",
      paramLabel = "TIME",
      order = 7,
      description = "In clock mode, how long after its timestamp a change may commit. Default: 1m.")
  @Nullable String overlap;

  @Option(
      names = "--mode",
      paramLabel = "MODE",
      order = 19,
      description = "For tables with nothing installed: full, or clock with --column.")
  @Nullable String mode;

  /** The request, with no watermark yet. */
  public PullRequest request(
      Settings settings, ChosenTables choice, Setting<String> consumerSetting) {
    if (mode != null
        && new RawValue.Text("--mode", mode).parse(CaptureMode::parse) != CaptureMode.FULL
        && column == null) {
      throw new RefusedException(
          "--mode",
          "a pull can choose only full, or clock with --column",
          "Set any other mode with `deltamark install`");
    }
    return PullRequest.since(Watermark.NONE)
        .withTables(choice.selector())
        .withDeclared(choice.rules(withMode(mode)))
        .withResync(settings.isOn(Setting.RESYNC, resync))
        .withConsumer(settings.get(consumerSetting, consumer).orElse(null))
        .withOverlap(settings.get(Setting.OVERLAP, overlap).orElse(PullRequest.DEFAULT_OVERLAP));
  }
}
