package io.deltamark.extract;

import io.deltamark.core.TableName;
import io.deltamark.extract.internal.Mark;
import io.deltamark.extract.internal.watermark.WatermarkCodec;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How far each table has been pulled, with proof of which source that was. Immutable. Its text is
 * opaque, versioned and safe in a URL or a shell.
 */
public final class Watermark {
  /** The start: a pull from here sends every table whole. */
  public static final Watermark NONE = new Watermark(Map.of());

  private final SortedMap<TableName, Mark> marks;
  private @Nullable String text;

  private Watermark(Map<TableName, Mark> marks) {
    this.marks = Collections.unmodifiableSortedMap(new TreeMap<>(marks));
  }

  /** Reads what {@link #toString} gave, or refuses it with the cause. */
  public static Watermark parse(String text) {
    return of(WatermarkCodec.decode(text.strip()));
  }

  /** For Deltamark's modules. */
  public static Watermark of(Map<TableName, Mark> marks) {
    return new Watermark(marks);
  }

  /** For Deltamark's modules. */
  public SortedMap<TableName, Mark> marks() {
    return marks;
  }

  /** The tables that it has a position for. */
  public Set<TableName> tables() {
    return marks.keySet();
  }

  /** The positions of these tables only. */
  public Watermark only(Collection<TableName> tables) {
    Map<TableName, Mark> some = new HashMap<>(marks);
    some.keySet().retainAll(Set.copyOf(tables));
    return of(some);
  }

  /** The positions of both watermarks. Where both have a table, the other's position wins. */
  public Watermark merge(Watermark other) {
    Map<TableName, Mark> both = new HashMap<>(marks);
    both.putAll(other.marks);
    return of(both);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Watermark watermark && marks.equals(watermark.marks);
  }

  @Override
  public int hashCode() {
    return marks.hashCode();
  }

  @Override
  public String toString() {
    if (text == null) {
      text = WatermarkCodec.encode(marks);
    }
    return text;
  }
}
