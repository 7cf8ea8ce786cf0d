package io.deltamark.capture.internal.ddl;

import io.deltamark.core.TableName;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.capture.Capture;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.sql.SqlTemplate;
import java.util.HashMap;
import java.util.Map;

/**
 * The {@code .sql} files in a subclass's package, with values for their placeholders. Each database
 * adds the values that only its own templates use. Immutable.
 *
 * @param <T> the subclass
 */
public abstract class DdlTemplates<T extends DdlTemplates<T>> {
  protected final InstallContext context;
  protected final Dialect dialect;
  private final Map<String, Sql> values = new HashMap<>();

  protected DdlTemplates(InstallContext context) {
    this.context = context;
    this.dialect = context.dialect();
  }

  /** A new instance with no values. */
  protected abstract T empty();

  /** Renders a template as one step, in the form in which this database takes DDL. */
  public abstract Ddl ddl(String template);

  public Sql sql(String template) {
    return load(template).render();
  }

  public SqlTemplate load(String template) {
    String home = context.inChangelog(context.home());
    return SqlTemplate.load(getClass(), template)
        .with("home", dialect.identifier(home))
        .with("home_name", dialect.literal(home))
        .with(values);
  }

  public T forTable(TableName table) {
    return withLiteral("schema_name", context.inChangelog(table.schema()))
        .withLiteral("table_name", table.name());
  }

  public T forCapture(String capture, TableName table) {
    return forTable(table)
        .withLiteral("capture", capture)
        .with("key_log", context.ownObject(ReservedNames.keyLog(capture)));
  }

  public T forCapture(Capture capture) {
    return forCapture(capture.name(), capture.table());
  }

  public T forCapture(TableToCapture toCapture) {
    return forCapture(toCapture.captureName(), toCapture.tableName());
  }

  public T withLiteral(String placeholder, String text) {
    return with(placeholder, dialect.literal(text));
  }

  public T withIdentifier(String placeholder, String name) {
    return with(placeholder, dialect.identifier(name));
  }

  public T with(String placeholder, Sql value) {
    return with(Map.of(placeholder, value));
  }

  public T with(Map<String, Sql> more) {
    T copy = empty();
    Map<String, Sql> copied = ((DdlTemplates<T>) copy).values;
    copied.putAll(values);
    copied.putAll(more);
    return copy;
  }
}
