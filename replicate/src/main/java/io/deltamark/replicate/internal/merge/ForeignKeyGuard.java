package io.deltamark.replicate.internal.merge;

import io.deltamark.core.FailureException;
import io.deltamark.core.internal.catalog.Dictionary;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.replicate.internal.engine.EngineSession;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Keeps a converge from changing other tables through a cascade, and from leaving orphans where the
 * database's own checks are off.
 */
final class ForeignKeyGuard {
  private final EngineSession link;
  private final MergeTarget destination;
  private final List<Dictionary.ForeignKey> keys;
  private final Map<Dictionary.ForeignKey, Long> orphans = new HashMap<>();

  ForeignKeyGuard(EngineSession link, MergeTarget destination) {
    this.link = link;
    this.destination = destination;
    this.keys = MergeRunner.foreignKeys(link, destination.table().name());
  }

  List<Dictionary.ForeignKey> keys() {
    return keys;
  }

  void checkBefore(Optional<StagingTable> gone) {
    if (!link.writer().enforcesForeignKeys()) {
      keys.forEach(key -> orphans.put(key, countOrphans(key)));
    }
    gone.ifPresent(
        doomed ->
            cascades().filter(key -> hasChildren(key, doomed)).findFirst().ifPresent(this::refuse));
  }

  /** For writes of which it is not known whether they would cascade. */
  void refuseCascades() {
    cascades().findFirst().ifPresent(this::refuse);
  }

  void checkAfter() {
    orphans.forEach(
        (key, before) -> {
          if (countOrphans(key) > before) {
            throw FailureException.lasting(
                destination.table().name(),
                "the changes would break foreign key " + key.name() + " of " + key.child(),
                "None of them was applied",
                null);
          }
        });
  }

  private Stream<Dictionary.ForeignKey> cascades() {
    return keys.stream()
        .filter(
            key ->
                link.writer().enforcesForeignKeys()
                    && key.cascades()
                    && key.parent().equals(destination.table().name()));
  }

  private void refuse(Dictionary.ForeignKey key) {
    throw FailureException.lasting(
        destination.table().name(),
        "the changes would cascade through foreign key " + key.name() + " of " + key.child(),
        "None of them was applied. Converge that table first",
        null);
  }

  private boolean hasChildren(Dictionary.ForeignKey key, StagingTable doomed) {
    return link.hasRows(
        Sql.of(
            "SELECT 1 AS one FROM %s c JOIN %s p ON %s %s",
            link.dialect().table(key.child()),
            link.dialect().table(key.parent()),
            refers(key),
            Sql.where(
                isAmong("p", doomed),
                key.child().equals(key.parent())
                    ? Sql.of("NOT %s", isAmong("c", doomed))
                    : Sql.EMPTY)));
  }

  private Sql isAmong(String alias, StagingTable keysOfRows) {
    return Sql.of(
        "EXISTS (SELECT 1 FROM %s s WHERE %s)",
        keysOfRows.table(),
        Sql.join(
            " AND ",
            destination.targetKey(),
            column -> Sql.of("%s = %s", link.column(alias, column), link.column("s", column))));
  }

  private long countOrphans(Dictionary.ForeignKey key) {
    return link.session()
        .one(
            Sql.of(
                "SELECT COUNT(*) FROM %s c WHERE %s AND NOT EXISTS (SELECT 1 FROM %s p WHERE %s)",
                link.dialect().table(key.child()),
                Sql.join(
                    " AND ",
                    key.columns(),
                    column -> Sql.of("c.%s IS NOT NULL", link.dialect().identifier(column))),
                link.dialect().table(key.parent()),
                refers(key)),
            row -> row.getLong(1));
  }

  private Sql refers(Dictionary.ForeignKey key) {
    return Sql.join(
        " AND ",
        key.columns().size(),
        i ->
            Sql.of(
                "c.%s = p.%s",
                link.dialect().identifier(key.columns().get(i)),
                link.dialect().identifier(key.parentColumns().get(i))));
  }
}
