package io.deltamark.replicate.internal.diff;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.deltamark.core.Column;
import io.deltamark.core.ColumnType;
import io.deltamark.core.RefusedException;
import io.deltamark.core.Row;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.values.RowBuffer;
import io.deltamark.replicate.internal.engine.TypeRules;
import io.deltamark.replicate.internal.value.ComparisonForm;
import io.deltamark.replicate.internal.value.UnrepresentableValueException;
import io.deltamark.replicate.internal.value.ValueConverter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Compares only the rows of some keys, looking them up in batches. */
public final class KeyRecheck {
  private static final int KEYS_PER_QUERY = 250;

  private final TableComparison comparison;
  private final List<ColumnPair> key;

  public KeyRecheck(TableComparison comparison) {
    this.comparison = comparison;
    this.key = comparison.keyPairs();
  }

  /** Takes keys as {@link Row#text} gave their values, from either side. */
  public SortedDifferences run(Iterator<List<@Nullable String>> keys) {
    try (ExternalSorter distinct = new ExternalSorter();
        CandidateRows candidates = new CandidateRows(comparison)) {
      while (keys.hasNext()) {
        distinct.add(entry(keys.next()));
      }
      SortedMap<byte[], ExternalSorter.Entry> batch = new TreeMap<>(Arrays::compareUnsigned);
      for (Iterator<ExternalSorter.Entry> rest = distinct.sorted(); rest.hasNext(); ) {
        ExternalSorter.Entry next = rest.next();
        if (batch.size() == KEYS_PER_QUERY && !batch.containsKey(next.key())) {
          fetch(batch, candidates);
        }
        batch.put(next.key(), next);
      }
      fetch(batch, candidates);
      return candidates.match(true);
    }
  }

  private ExternalSorter.Entry entry(List<@Nullable String> texts) {
    if (texts.size() != key.size()) {
      throw new RefusedException(
          "scan", "it was made with another key", "Run the whole comparison again");
    }
    List<byte @Nullable []> values = new ArrayList<>();
    SortKey sortKey = new SortKey();
    for (int i = 0; i < key.size(); i++) {
      String text = texts.get(i);
      values.add(
          text == null
              ? null
              : key.get(i).left().type().kind() == ColumnType.Kind.BINARY
                  ? Base64.getDecoder().decode(text)
                  : text.getBytes(UTF_8));
      sortKey.add(key.get(i).form(), values.get(i));
    }
    return ExternalSorter.Entry.of(sortKey.toBytes(), values);
  }

  private void fetch(SortedMap<byte[], ExternalSorter.Entry> batch, CandidateRows candidates) {
    for (boolean leftSide : List.of(true, false)) {
      DiffRelation side = comparison.side(leftSide);
      List<Sql> matches =
          batch.values().stream()
              .flatMap(entry -> match(leftSide, entry.values()).stream())
              .toList();
      List<Column> columns = comparison.columns(leftSide);
      if (!matches.isEmpty()) {
        side.link()
            .forEach(
                side.select(side.values(columns), Sql.of("(%s)", Sql.join(" OR ", matches))),
                columns,
                row -> {
                  // A collation may take other keys for these.
                  SortKey found = new SortKey();
                  comparison
                      .key()
                      .forEach(
                          i ->
                              found.add(
                                  comparison.pairs().get(i).form(), RowBuffer.copyValue(row, i)));
                  if (batch.containsKey(found.toBytes())) {
                    candidates.add(leftSide, row, 0);
                  }
                });
      }
    }
    batch.clear();
  }

  /** Empty for a key that this side could not hold. */
  private Optional<Sql> match(boolean leftSide, List<byte @Nullable []> values) {
    DiffRelation side = comparison.side(leftSide);
    TypeRules types = side.link().types();
    try {
      return Optional.of(
          Sql.of(
              "(%s)",
              Sql.join(
                  " AND ",
                  key.size(),
                  i -> {
                    Column column = key.get(i).of(leftSide);
                    byte[] value = values.get(i);
                    if (value == null) {
                      return Sql.of("%s IS NULL", side.reference(column));
                    }
                    if (key.get(i).form() == ComparisonForm.TRIMMED) {
                      return Sql.of(
                          "RTRIM(%s) = RTRIM(%s)",
                          side.reference(column),
                          side.link().dialect().literal(new String(value, UTF_8)));
                    }
                    return Sql.of(
                        "%s = %s",
                        side.reference(column),
                        types.literal(
                            column,
                            requireNonNull(
                                new ValueConverter(key.get(i).left(), column, types)
                                    .convertExactly(value))));
                  })));
    } catch (UnrepresentableValueException notHere) {
      return Optional.empty();
    }
  }
}
