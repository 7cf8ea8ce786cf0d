package io.deltamark.extract.internal.reading;

import java.util.Optional;

/** Sends every row in every pull, since nothing records what changed. */
final class WholeTableChangeReader extends ChangeReader {
  @Override
  public Optional<String> alwaysResetCause() {
    return Optional.of("it is captured in full mode");
  }

  @Override
  public boolean canMeasureLag() {
    return false;
  }
}
