package io.deltamark.capture.internal.check;

import io.deltamark.capture.Recommendation;
import io.deltamark.capture.internal.ddl.CaptureDdl.ModeAdvice;
import io.deltamark.capture.internal.source.SourceDatabase;
import io.deltamark.core.CaptureMode;
import io.deltamark.core.CaptureOptions;
import io.deltamark.core.Table;
import io.deltamark.core.TableName;
import io.deltamark.core.TableSelector;
import io.deltamark.core.internal.TablePattern;
import io.deltamark.core.internal.capture.Capture;
import io.deltamark.core.internal.registry.Registry;
import io.deltamark.core.internal.selection.TableMatcher;
import io.deltamark.core.internal.session.Session;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Recommends a capture mode for each table. */
public final class ModeAdvisor {
  private static final long SMALL_TABLE_ROWS = 100_000;

  private final SourceDatabase source;

  public ModeAdvisor(SourceDatabase source) {
    this.source = source;
  }

  public List<Recommendation> recommend(TableSelector tables) {
    Session session = source.session();
    Map<TableName, Capture> current = Registry.currentByTable(source.registry().captures());
    List<Recommendation> all = new ArrayList<>();
    for (Table table :
        session.dictionary().describe(TableMatcher.ofDatabase(session).select(tables)).values()) {
      ModeAdvice advice = advise(table, current.get(table.name()));
      String spelling = TablePattern.format(table.name(), session.dialect());
      all.add(new Recommendation(table.name(), spelling, advice.options(), advice.reason()));
    }
    all.sort(Comparator.comparing(Recommendation::table));
    return all;
  }

  private ModeAdvice advise(Table table, @Nullable Capture capture) {
    if (capture != null) {
      CaptureOptions options = capture.options();
      return new ModeAdvice(
          Optional.of(options.keyDeclared() ? options : options.withKey(List.of())),
          "it is installed this way");
    }
    if (!table.key().isEmpty()) {
      String reason = "it has a key, and nothing shows that it cannot take the stamp";
      return source.ddl().adviseMode(table).orElse(ModeAdvice.of(CaptureMode.STAMP, reason));
    }
    long rows = source.ddl().estimatedRows(table.name());
    return rows <= SMALL_TABLE_ROWS
        ? ModeAdvice.of(CaptureMode.FULL, "it has no key, and is small enough to send whole")
        : new ModeAdvice(
            Optional.empty(),
            "it has no key and about " + rows + " rows; declare a key to capture it");
  }
}
