package io.deltamark.bench.internal.workload;

import static java.util.Objects.requireNonNull;

import io.deltamark.bench.ObjectsTable;
import io.deltamark.bench.Variant;
import io.deltamark.bench.Workload;
import io.deltamark.bench.internal.result.DmlOperation;
import io.deltamark.bench.internal.result.WriteTask;
import io.deltamark.bench.internal.scratch.ScratchSchema;
import io.deltamark.bench.internal.timing.TrialSchedule;
import io.deltamark.bench.internal.timing.WriteTrial;
import io.deltamark.bench.internal.variant.VariantDefinition;
import io.deltamark.bench.internal.variant.VariantTable;
import io.deltamark.core.CaptureMode;
import io.deltamark.core.CaptureOptions;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.TablePattern;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.sql.SqlTemplate;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * Deletes parents one by one, each after its children. A variant's triggers are on both tables,
 * except with {@link Variant#PARENT_ONLY}.
 */
final class ParentDeleteTrials implements TrialSchedule.TrialSource {
  private static final int CHILDREN = 10;
  private static final int MOST_PARENTS = 1_000;
  private static final WriteTask TASK =
      WriteTask.of(
          Workload.PARENT_DELETE,
          "Deletes of a parent and its " + CHILDREN + " children",
          DmlOperation.DELETE);

  private final ScratchSchema scratch;
  private final int parents;
  private final TableName seed;
  private final Map<Variant, ParentAndChild> families = new EnumMap<>(Variant.class);

  private record ParentAndChild(VariantTable parent, VariantTable child) {}

  ParentDeleteTrials(ScratchSchema scratch, List<Variant> variants, int size) {
    this.scratch = scratch;
    this.parents = Math.min(size / CHILDREN, MOST_PARENTS);
    this.seed = scratch.table("family_seed");
    ObjectsTable source = new ObjectsTable(scratch.session(), seed);
    source.create();
    source.fill(1, (long) parents * CHILDREN);
    variants.forEach(variant -> families.put(variant, create(variant)));
  }

  private ParentAndChild create(Variant variant) {
    TableName parent = scratch.table("parent", variant);
    TableName child = scratch.table("child", variant);
    new ObjectsTable(scratch.session(), parent).create();
    new ObjectsTable(scratch.session(), child).create();
    String index = scratch.companionOf(child, "ix").name();
    scratch.run(
        SqlTemplate.load(ParentDeleteTrials.class, "link-child-to-parent")
            .with("parent", scratch.quote(parent))
            .with("child", scratch.quote(child))
            .with("index", scratch.session().dialect().identifier(index)));
    VariantTable captured = VariantTable.install(scratch, parent, variant);
    if (VariantDefinition.kindOf(variant) != VariantDefinition.Kind.THROUGH_PARENT) {
      return new ParentAndChild(captured, VariantTable.install(scratch, child, variant));
    }
    String parentName = TablePattern.exactly(parent).toString();
    scratch.install(child, CaptureOptions.of(CaptureMode.PARENT).withParent(parentName, List.of()));
    return new ParentAndChild(captured, VariantTable.install(scratch, child, Variant.NONE));
  }

  @Override
  public List<WriteTrial> trials(Variant variant, boolean warmUp) {
    ParentAndChild family = requireNonNull(families.get(variant));
    List<Sql> deletes =
        List.of(
            Sql.of("DELETE FROM %s WHERE data_object_id = ?", family.child().quoted()),
            Sql.of("DELETE FROM %s WHERE object_id = ?", family.parent().quoted()));
    Runnable work =
        () ->
            JdbcBatches.execute(
                scratch.session(), deletes, parents, (delete, i) -> delete.setLong(1, i + 1));
    return List.of(
        new WriteTrial(TASK, family.parent(), parents, work)
            .alsoWriting(family.child(), (long) parents * CHILDREN)
            .startingWith(() -> fill(family)));
  }

  // The last run left both tables empty, so they need no TRUNCATE, which a foreign key can forbid.
  private void fill(ParentAndChild family) {
    fill(family.parent(), Sql.of("object_id"), parents);
    fill(family.child(), Sql.of("MOD(object_id, %s) + 1", Sql.number(parents)), parents * CHILDREN);
  }

  private void fill(VariantTable table, Sql parentId, int rows) {
    scratch.finishDeferredWork(table.name());
    List<Sql> values = new ArrayList<>(ObjectsTable.COLUMNS.stream().map(Sql::of).toList());
    values.set(ObjectsTable.COLUMNS.indexOf("data_object_id"), parentId);
    Sql insert =
        Sql.of(
            "INSERT INTO %s (%s) SELECT %s FROM %s WHERE object_id <= %s",
            table.quoted(),
            ReferenceTableSet.columns(),
            Sql.join(", ", values),
            scratch.quote(seed),
            Sql.number(rows));
    scratch.session().execute(insert);
    table.prepareForRun();
  }
}
