package io.deltamark.core.internal.mode;

import io.deltamark.core.CaptureMode;
import io.deltamark.core.CaptureOptions;
import java.util.List;

/** Nothing is put on the table, and a parent's rows are sent whenever that parent changes. */
final class ParentMode implements ModeDefinition {
  @Override
  public CaptureMode id() {
    return CaptureMode.PARENT;
  }

  @Override
  public List<String> limits(CaptureOptions options) {
    return List.of(
        "Nothing is put on the table. Its rows are sent only when their parent row changes or goes, so the application must touch the parent (both parents, if a row moves) in each transaction that changes them.");
  }

  @Override
  public LoggedKeys loggedKeys() {
    return LoggedKeys.NONE;
  }

  @Override
  public ChangeSource changeSource() {
    return ChangeSource.PARENT_TABLE;
  }
}
