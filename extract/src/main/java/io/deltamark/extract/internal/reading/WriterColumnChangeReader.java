package io.deltamark.extract.internal.reading;

import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.capture.Capture;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.extract.internal.Mark;
import io.deltamark.extract.internal.selection.CapturedTable;
import io.deltamark.extract.internal.source.QuerySyntax;
import io.deltamark.extract.internal.source.SourceReader;
import java.util.List;

/** Finds changed rows by the transaction id that a trigger stamps on each. */
final class WriterColumnChangeReader extends ChangeReader {
  // A stamp holds the time of a row's last change only.
  @Override
  public boolean hasUndatedChange(SourceReader source, Capture capture, String position) {
    return source.hasRowStampedSince(capture, position);
  }

  @Override
  List<Sql> changedRows(Dialect dialect, QuerySyntax syntax, CapturedTable table, Mark since) {
    List<Sql> ranges = syntax.stampedSince(table.capture(), since.position());
    // With no index, each condition would be a separate scan.
    return ranges.size() < 2 || table.capture().options().indexed()
        ? ranges
        : List.of(Sql.of("(%s)", Sql.join(" OR ", ranges, range -> Sql.of("(%s)", range))));
  }

  @Override
  boolean isWorthProbing(Capture capture) {
    return capture.options().indexed();
  }
}
