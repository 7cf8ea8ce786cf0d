package io.deltamark.core.internal.mode;

import io.deltamark.core.CaptureMode;

/** Triggers log the key of every changed row, and the table itself is not altered. */
final class LogMode implements ModeDefinition {
  @Override
  public CaptureMode id() {
    return CaptureMode.LOG;
  }

  @Override
  public LoggedKeys loggedKeys() {
    return LoggedKeys.CHANGED;
  }

  @Override
  public ChangeSource changeSource() {
    return ChangeSource.KEY_LOG;
  }
}
