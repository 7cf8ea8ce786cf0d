package io.deltamark.capture.oracle;

import io.deltamark.capture.internal.ddl.Ddl;
import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.capture.CaptureObject;
import io.deltamark.core.internal.capture.CaptureObject.Kind;
import io.deltamark.core.internal.sql.Sql;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Drops one capture's objects, in an order in which the application can always write. */
final class OracleDropStatements {
  private final InstallContext context;
  private final TableName table;
  private final OracleTemplates templates;

  OracleDropStatements(InstallContext context, String capture, TableName table) {
    this.context = context;
    this.table = table;
    this.templates = new OracleTemplates(context).forCapture(capture, table);
  }

  /** Drops tables of the home schema, by their lower-case names. */
  static Ddl dropTables(InstallContext context, List<String> names) {
    OracleTemplates templates = new OracleTemplates(context);
    List<Sql> drops = new ArrayList<>();
    for (String name : names) {
      OracleTemplates named = templates.withLiteral("name", context.dialect().foldCase(name));
      drops.add(named.with("dropped", context.ownObject(name)).sql("drop-table"));
    }
    return templates.with("drops", Sql.join("\n", drops)).ddl("drop-tables");
  }

  /** Drops indexes, and marks columns unused. */
  Ddl dropObjects(List<CaptureObject> objects) {
    return templates.with("drops", statements(objects)).ddl("drop");
  }

  /** Records a state in which pulls stop, and only then drops the triggers. */
  Ddl dropTriggers(String state, List<CaptureObject> triggers) {
    return templates.with("drops", statements(state, triggers)).ddl("drop");
  }

  /**
   * Removes these objects and the capture's registry row.
   *
   * @param registered the table's name in the registry, which a rename leaves behind
   */
  Ddl dropCapture(List<CaptureObject> objects, TableName registered, boolean dropUnused) {
    OracleTemplates removal =
        templates.withLiteral("registered_name", registered.name()).with("only_reader", Sql.EMPTY);
    return removal
        .with("drops", statements("retired", objects))
        .with("take_back_given", removal.sql("take-back-given"))
        .with("drop_unused", dropUnused ? templates.sql("drop-unused") : Sql.EMPTY)
        .ddl("remove");
  }

  private Sql statements(String state, List<CaptureObject> objects) {
    Sql setState = templates.withLiteral("state", state).sql("set-state");
    return objects.isEmpty() ? setState : Sql.of("%s\n\n%s", setState, statements(objects));
  }

  private Sql statements(List<CaptureObject> objects) {
    return Sql.join(
        "\n\n",
        objects.stream().sorted(Comparator.comparing(CaptureObject::kind)).toList(),
        this::statement);
  }

  private Sql statement(CaptureObject object) {
    String schema = object.kind() == Kind.TABLE ? context.home() : table.schema();
    Sql dropped =
        object.kind() == Kind.COLUMN
            ? context.dialect().identifier(object.name())
            : context.table(new TableName(schema, object.name()));
    String template = "drop-" + object.kind().name().toLowerCase(Locale.ROOT);
    return templates.withLiteral("name", object.name()).with("dropped", dropped).sql(template);
  }
}
