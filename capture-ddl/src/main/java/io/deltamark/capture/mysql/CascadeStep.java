package io.deltamark.capture.mysql;

import io.deltamark.core.TableName;
import io.deltamark.core.internal.catalog.Dictionary;
import io.deltamark.core.mysql.ForeignKeyCascade;
import io.deltamark.core.mysql.MysqlDictionary.ForeignKeyWithCascade;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What one foreign key does when its parent row is deleted, or when it is updated.
 *
 * @param number the foreign key's place among those above the captured table
 */
record CascadeStep(int number, ForeignKeyWithCascade reference, boolean onDelete) {
  /** The steps that can end in a change to the table. */
  static List<CascadeStep> reaching(TableName table, List<ForeignKeyWithCascade> above) {
    List<CascadeStep> all = new ArrayList<>();
    for (int i = 0; i < above.size(); i++) {
      all.add(new CascadeStep(i + 1, above.get(i), true));
      all.add(new CascadeStep(i + 1, above.get(i), false));
    }
    all.removeIf(step -> step.action() == ForeignKeyCascade.Action.NONE);
    Set<CascadeStep> reaching = new HashSet<>();
    boolean grew = true;
    while (grew) {
      grew = false;
      for (CascadeStep step : all) {
        if (step.key().child().equals(table) || reaching.stream().anyMatch(step::leadsTo)) {
          grew |= reaching.add(step);
        }
      }
    }
    return all.stream().filter(reaching::contains).toList();
  }

  /** Whether some of these steps can lead back to themselves. */
  static boolean haveCycle(List<CascadeStep> steps) {
    List<CascadeStep> leading =
        steps.stream().filter(step -> steps.stream().anyMatch(step::leadsTo)).toList();
    return !leading.isEmpty() && (leading.size() == steps.size() || haveCycle(leading));
  }

  Dictionary.ForeignKey key() {
    return reference.key();
  }

  ForeignKeyCascade.Action action() {
    return onDelete ? reference.cascade().onDelete() : reference.cascade().onUpdate();
  }

  /** Whether the child rows are deleted. Otherwise their foreign key columns change. */
  boolean deletesChildren() {
    return onDelete && action() == ForeignKeyCascade.Action.CASCADE;
  }

  boolean leadsTo(CascadeStep next) {
    return next.key().parent().equals(key().child())
        && next.onDelete == deletesChildren()
        && (next.onDelete || !Collections.disjoint(next.key().parentColumns(), key().columns()));
  }

  String nameSuffix() {
    return "fk" + number + (onDelete ? "_delete" : "_update");
  }
}
