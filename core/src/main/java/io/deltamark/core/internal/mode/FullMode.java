package io.deltamark.core.internal.mode;

import io.deltamark.core.CaptureMode;
import io.deltamark.core.CaptureOptions;
import java.util.List;

/** Nothing is put on the table, and every pull sends all its rows. */
final class FullMode implements ModeDefinition {
  @Override
  public CaptureMode id() {
    return CaptureMode.FULL;
  }

  @Override
  public boolean needsInstall(CaptureOptions options) {
    return false;
  }

  @Override
  public List<String> limits(CaptureOptions options) {
    return List.of("Nothing is put on the table; every pull sends all its rows.");
  }

  @Override
  public LoggedKeys loggedKeys() {
    return LoggedKeys.NONE;
  }

  @Override
  public ChangeSource changeSource() {
    return ChangeSource.WHOLE_TABLE;
  }
}
