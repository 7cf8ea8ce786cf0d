package io.deltamark.core.internal.mode;

import io.deltamark.core.CaptureMode;
import io.deltamark.core.CaptureOptions;
import io.deltamark.core.internal.ReservedNames;
import java.util.List;

/** A trigger stamps each row with the time and its writer's id, and another logs deleted keys. */
final class StampMode implements ModeDefinition {
  @Override
  public CaptureMode id() {
    return CaptureMode.STAMP;
  }

  @Override
  public List<String> stampColumns(CaptureOptions options) {
    return List.of(ReservedNames.MODIFIED_AT, ReservedNames.WRITER);
  }

  @Override
  public LoggedKeys loggedKeys() {
    return LoggedKeys.DELETED;
  }

  @Override
  public ChangeSource changeSource() {
    return ChangeSource.WRITER_COLUMN;
  }
}
