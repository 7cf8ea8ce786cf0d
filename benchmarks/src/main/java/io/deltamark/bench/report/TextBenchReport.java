package io.deltamark.bench.report;

import io.deltamark.bench.internal.result.BenchResults;
import io.deltamark.bench.internal.result.TableResults;
import io.deltamark.core.text.Printable;
import io.deltamark.core.text.TextTable;
import java.util.ArrayList;
import java.util.List;

/** The findings as tables for a terminal. */
public final class TextBenchReport {
  private TextBenchReport() {}

  public static String of(BenchResults findings) {
    StringBuilder out = new StringBuilder(findings.setting().summary()).append('\n');
    for (TableResults section : findings.sections()) {
      out.append('\n').append(section.heading()).append('\n');
      section.comparisons().forEach(comparison -> append(out, FigureTable.of(comparison)));
      section.forecast().ifPresent(forecast -> append(out, FigureTable.of(forecast)));
      section.notes().forEach(note -> out.append('\n').append(Printable.escape(note)).append('\n'));
    }
    return out.append('\n').append(FigureTable.METHOD.replace(". ", ".\n")).append('\n').toString();
  }

  private static void append(StringBuilder out, FigureTable grid) {
    List<List<String>> lines = new ArrayList<>(grid.rows());
    lines.add(0, grid.header());
    out.append('\n').append(grid.caption()).append('\n');
    TextTable.lines(lines, column -> column > 0)
        .forEach(line -> out.append("  ").append(line).append('\n'));
  }
}
