package io.deltamark.core.mysql;

import io.deltamark.core.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** What a foreign key does to its child's rows. InnoDB fires no trigger for any of it. */
public record ForeignKeyCascade(
    String name, TableName child, TableName parent, Action onDelete, Action onUpdate) {
  /** A referential action. InnoDB treats SET DEFAULT as RESTRICT. */
  public enum Action {
    NONE,
    CASCADE,
    SET_NULL;

    static Action of(String rule) {
      return switch (rule) {
        case "CASCADE" -> CASCADE;
        case "SET NULL" -> SET_NULL;
        default -> NONE;
      };
    }
  }

  /** From a row of {@code referential_constraints}. */
  static ForeignKeyCascade read(String schema, ResultSet row) throws SQLException {
    return new ForeignKeyCascade(
        row.getString("constraint_name"),
        new TableName(schema, row.getString("table_name")),
        new TableName(
            row.getString("unique_constraint_schema"), row.getString("referenced_table_name")),
        Action.of(row.getString("delete_rule")),
        Action.of(row.getString("update_rule")));
  }

  boolean changesChildren() {
    return onDelete != Action.NONE || onUpdate != Action.NONE;
  }

  /** The cascades into a table, into its parents, and so on; nearest first. */
  public static List<ForeignKeyCascade> reaching(
      TableName table, Function<TableName, List<ForeignKeyCascade>> heldBy) {
    List<ForeignKeyCascade> found = new ArrayList<>();
    Set<TableName> seen = new HashSet<>(Set.of(table));
    Deque<TableName> pending = new ArrayDeque<>(seen);
    while (!pending.isEmpty()) {
      List<ForeignKeyCascade> held = new ArrayList<>(heldBy.apply(pending.remove()));
      held.removeIf(cascade -> !cascade.changesChildren());
      held.sort(Comparator.comparing(ForeignKeyCascade::name));
      for (ForeignKeyCascade cascade : held) {
        found.add(cascade);
        if (seen.add(cascade.parent())) {
          pending.add(cascade.parent());
        }
      }
    }
    return found;
  }
}
