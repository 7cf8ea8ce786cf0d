package io.deltamark.cli.report;

import io.deltamark.core.text.Printable;
import io.deltamark.core.text.TextTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Text in aligned columns under a heading. */
public final class TextTableBuilder {
  private final List<List<String>> rows = new ArrayList<>();
  private final Set<Integer> rightAligned = new HashSet<>();

  public TextTableBuilder(String... headings) {
    addRow((Object[]) headings);
  }

  /** Aligns these columns, counted from 0, to the right. */
  public TextTableBuilder alignRight(Integer... columns) {
    rightAligned.addAll(List.of(columns));
    return this;
  }

  public void addRow(Object... cells) {
    rows.add(Arrays.stream(cells).map(cell -> Printable.escape(cell.toString())).toList());
  }

  @Override
  public String toString() {
    return String.join("\n", TextTable.lines(rows, rightAligned::contains)) + "\n";
  }
}
