package io.deltamark.replicate.internal.merge;

import io.deltamark.core.Column;
import io.deltamark.core.RefusedException;
import io.deltamark.core.Row;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.values.RowBuffer;
import io.deltamark.replicate.Counts;
import io.deltamark.replicate.Difference;
import io.deltamark.replicate.internal.diff.SortedDifferences;
import io.deltamark.replicate.internal.engine.EngineSession;
import io.deltamark.replicate.internal.engine.MergeWriter;
import io.deltamark.replicate.internal.value.RetentionMode;
import io.deltamark.replicate.internal.value.UnrepresentableValueException;
import io.deltamark.replicate.internal.value.ValueConverter;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Makes the right side what the left one was: as a script, or in one transaction. */
public final class DifferenceRepair {
  private final EngineSession link;
  private final SortedDifferences findings;
  private final MergeTarget destination;
  private final Sql table;
  private final List<ValueConverter> fits;

  public DifferenceRepair(
      EngineSession link,
      SortedDifferences findings,
      String leftLabel,
      TableName name,
      boolean sameEngine) {
    this.link = link;
    this.findings = findings;
    this.table = link.dialect().table(name);
    MergeWriter.Constraints constraints = link.writer().constraints(name);
    Set<String> generated = constraints.generated();
    Map<String, Column> columns = new LinkedHashMap<>();
    findings.pairs().stream()
        .filter(pair -> !generated.contains(pair.right().name()))
        .forEach(pair -> columns.put(pair.left().name(), pair.right()));
    List<String> key = findings.key().stream().map(i -> findings.columns().get(i).name()).toList();
    if (!columns.keySet().containsAll(key)) {
      throw new RefusedException(name, "a column of its key is generated", "Give another --key");
    }
    this.destination =
        new MergeTarget(
            leftLabel,
            link.describe(name)
                .orElseThrow(() -> new RefusedException(name, "it is gone", "Compare again")),
            link.session().dictionary().dataOutside(name).ownRows(link.dialect(), name),
            constraints.insertOnly(),
            columns,
            key,
            RetentionMode.MIRROR,
            Set.of(),
            Map.of(),
            sameEngine);
    this.fits =
        findings.pairs().stream()
            .map(pair -> new ValueConverter(pair.left(), pair.right(), link.types()))
            .toList();
  }

  /** Gives a statement for each difference, the deletes first, inside one transaction. */
  public void script(Consumer<Sql> out) {
    link.writer().beginStatements().forEach(out);
    statements(out);
    out.accept(Sql.of("COMMIT"));
  }

  private void statements(Consumer<Sql> out) {
    for (Difference.Status status :
        List.of(Difference.Status.DEL, Difference.Status.UPD, Difference.Status.NEW)) {
      findings.forEach(
          found -> {
            if (found.status() == status) {
              statement(found).ifPresent(out);
            }
          });
    }
  }

  private Optional<Sql> statement(Difference found) {
    List<Integer> all = IntStream.range(0, fits.size()).boxed().toList();
    List<Integer> written =
        (found.status() == Difference.Status.UPD ? found.changed() : all)
            .stream()
                .filter(i -> destination.columns().containsKey(findings.columns().get(i).name()))
                .toList();
    return Optional.of(found.status())
        .filter(any -> !written.isEmpty())
        .map(
            status ->
                switch (status) {
                  case NEW ->
                      link.writer()
                          .insert(
                              table,
                              Sql.join(", ", written, this::name),
                              Sql.of("VALUES (%s)", Sql.join(", ", written, i -> value(found, i))));
                  case UPD ->
                      Sql.of(
                          "UPDATE %s SET %s WHERE %s",
                          updatable(written),
                          Sql.join(", ", written, i -> Sql.of("%s = %s", name(i), value(found, i))),
                          match(found.before().orElseThrow(), findings.key(), false));
                  case DEL ->
                      findings.key().isEmpty()
                          ? link.writer()
                              .deleteOne(destination.rows(), match(found.row(), all, true))
                          : Sql.of(
                              "DELETE FROM %s WHERE %s",
                              destination.rows(), match(found.row(), findings.key(), false));
                });
  }

  private Sql updatable(List<Integer> columns) {
    for (int i : columns) {
      if (destination.insertOnly().contains(right(i).name())) {
        throw new RefusedException(
            destination.table().name(),
            "column " + right(i).name() + " is an identity that no UPDATE can set",
            "Let converge apply the changes itself, or leave the column out");
      }
    }
    return destination.rows();
  }

  private Sql name(int i) {
    return link.name(right(i));
  }

  private Column right(int i) {
    return findings.pairs().get(i).right();
  }

  private Sql value(Difference found, int i) {
    try {
      byte[] value = fits.get(i).convertExactly(RowBuffer.copyValue(found.row(), i));
      return value == null ? Sql.of("NULL") : link.types().literal(right(i), value);
    } catch (UnrepresentableValueException unfit) {
      throw RowConverter.failure(
          destination, found.row(), findings.key(), right(i), unfit.getMessage(), "");
    }
  }

  private Sql match(Row held, List<Integer> columns, boolean exactly) {
    return Sql.join(
        " AND ",
        columns,
        i -> {
          byte[] value = RowBuffer.copyValue(held, i);
          if (value == null) {
            return Sql.of("%s IS NULL", name(i));
          }
          return exactly
              ? link.types().equalsValue(right(i), name(i), value)
              : Sql.of("%s = %s", name(i), link.types().literal(right(i), value));
        });
  }

  /** Applies all differences, or none. */
  public Counts apply() {
    TableName name = destination.table().name();
    link.writer().createSchema(name.schema());
    ForeignKeyGuard guard = new ForeignKeyGuard(link, destination);
    link.writer().begin();
    Counts written;
    if (destination.key().isEmpty()) {
      guard.checkBefore(Optional.empty());
      if (findings.counts().deletes() > 0) {
        guard.refuseCascades();
      }
      statements(link.session()::execute);
      written = findings.counts();
    } else {
      StagedChanges merge = findings.stage(new ChangeStager(link, destination, new HashMap<>()));
      guard.checkBefore(merge.gone());
      written =
          new MergeRunner(link, link.session().dictionary().serverTime())
              .run(List.of(merge), any -> guard.keys(), guard::refuseCascades);
    }
    guard.checkAfter();
    link.session().commit();
    return written;
  }
}
