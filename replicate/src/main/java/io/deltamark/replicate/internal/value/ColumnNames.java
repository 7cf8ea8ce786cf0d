package io.deltamark.replicate.internal.value;

import io.deltamark.core.Column;
import io.deltamark.core.RefusedException;
import io.deltamark.core.Table;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.TablePattern;
import io.deltamark.core.internal.selection.CaptureOptionResolver;
import io.deltamark.core.internal.session.Session;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Finds columns by name across databases that fold names differently. */
public final class ColumnNames {
  private ColumnNames() {}

  /**
   * The column of this name; else the only one in another letter case, unless a sibling has that
   * one's name.
   */
  public static Optional<Column> match(
      List<Column> columns, String name, Collection<Column> siblings) {
    List<Column> anyCase =
        columns.stream().filter(column -> column.name().equalsIgnoreCase(name)).toList();
    return anyCase.stream()
        .filter(column -> column.name().equals(name))
        .findFirst()
        .or(
            () ->
                anyCase.stream()
                    .findFirst()
                    .filter(
                        only ->
                            anyCase.size() == 1
                                && siblings.stream()
                                    .noneMatch(sibling -> sibling.name().equals(only.name()))));
  }

  /** The columns that a user named, or a refusal that names the owner and lists its columns. */
  public static List<String> resolve(Object owner, List<Column> columns, List<String> written) {
    try {
      return CaptureOptionResolver.resolveColumnNames(
          new Table(new TableName("", ""), columns, List.of()), written);
    } catch (RefusedException e) {
      throw new RefusedException(owner, e.problem(), e.nextStep(), e);
    }
  }

  public static List<String> of(List<Column> columns) {
    return columns.stream().map(Column::name).toList();
  }

  /** The schema in which an unqualified name is created. */
  public static String defaultSchema(Session session) {
    return session.dictionary().searchPath().stream()
        .findFirst()
        .orElseThrow(
            () ->
                new RefusedException(
                    "URL",
                    "it leads to no default schema or database",
                    "Name one, in the URL or with the table"));
  }

  /** A table to be created, from a name as a user wrote it. */
  public static TableName toCreate(Session session, String written) {
    TablePattern name = TablePattern.parseName(written);
    TablePattern.Part schema = name.schema();
    return new TableName(
        schema == null ? defaultSchema(session) : schema.storedName(session.dialect()),
        name.name().storedName(session.dialect()));
  }
}
