package io.deltamark.capture.oracle;

import io.deltamark.capture.internal.ddl.Ddl;
import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.capture.CaptureObject;
import io.deltamark.core.internal.capture.CaptureObject.Kind;
import io.deltamark.core.internal.sql.Sql;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Takes one capture's objects away, skipping what is gone, so that the application can always
 * write.
 */
final class OracleDropStatements {
  private final InstallContext site;
  private final TableName table;
  private final OracleTemplates templates;

  OracleDropStatements(InstallContext site, String capture, TableName table) {
    this.site = site;
    this.table = table;
    this.templates = new OracleTemplates(site).of(capture, table);
  }

  /** Drops tables of the home schema, by their lower-case names. */
  static Ddl dropTables(InstallContext site, List<String> names) {
    OracleTemplates templates = new OracleTemplates(site);
    Sql drops =
        Sql.join(
            "\n",
            names,
            name ->
                templates
                    .load("drop-table")
                    .with("name", site.dialect().literal(site.dialect().foldCase(name)))
                    .with("dropped", site.ownObject(name))
                    .render());
    return OracleTemplates.block(templates.load("drop-tables").with("drops", drops));
  }

  /** Drops indexes, and marks columns unused. */
  Ddl dropObjects(List<CaptureObject> objects) {
    return OracleTemplates.block(templates.load("drop").with("drops", statements(objects)));
  }

  /** Records a state in which pulls stop, and only then drops the triggers. */
  Ddl dropTriggers(String state, List<CaptureObject> triggers) {
    return OracleTemplates.block(templates.load("drop").with("drops", statements(state, triggers)));
  }

  /**
   * Removes these objects and the capture's registry row.
   *
   * @param registered the table's name in the registry, which a rename leaves behind
   */
  Ddl dropCapture(List<CaptureObject> objects, TableName registered, boolean dropUnused) {
    OracleTemplates removal =
        templates.with(
            Map.of(
                "registered_name",
                site.dialect().literal(registered.name()),
                "only_reader",
                Sql.EMPTY));
    return OracleTemplates.block(
        removal
            .load("remove")
            .with("drops", statements("retired", objects))
            .with("take_back_given", removal.sql("take-back-given"))
            .with("drop_unused", dropUnused ? templates.sql("drop-unused") : Sql.EMPTY));
  }

  private Sql statements(String state, List<CaptureObject> objects) {
    Sql setState =
        templates.load("set-state").with("state", site.dialect().literal(state)).render();
    return objects.isEmpty() ? setState : Sql.of("%s\n\n%s", setState, statements(objects));
  }

  private Sql statements(List<CaptureObject> objects) {
    return Sql.join(
        "\n\n",
        objects.stream().sorted(Comparator.comparing(CaptureObject::kind)).toList(),
        this::statement);
  }

  private Sql statement(CaptureObject object) {
    Dialect dialect = site.dialect();
    String schema = object.kind() == Kind.TABLE ? site.home() : table.schema();
    return templates
        .load("drop-" + object.kind().name().toLowerCase(Locale.ROOT))
        .with("name", dialect.literal(object.name()))
        .with(
            "dropped",
            object.kind() == Kind.COLUMN
                ? dialect.identifier(object.name())
                : site.table(new TableName(schema, object.name())))
        .render();
  }
}
