package io.deltamark.extract.mysql;

import io.deltamark.core.mysql.MysqlDictionary;
import io.deltamark.core.mysql.TableStorage;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;

/**
 * On MariaDB, the only trace of a column that was dropped and added again is the time of the last
 * ALTER TABLE, in whole seconds. So a pull must not start within that second.
 */
final class AlterTimeGuard {
  /** A second, and the lag of the file system's clock. */
  private static final Duration RESOLUTION = Duration.ofMillis(1020);

  private AlterTimeGuard() {}

  /** How long to wait until another ALTER of these tables would get a different time. */
  static Optional<Duration> timeToWait(Collection<TableStorage> tables, Instant now) {
    return tables.stream()
        .map(TableStorage::alteredAt)
        .filter(time -> !time.isEmpty())
        .map(time -> Duration.between(now, MysqlDictionary.parseUtc(time).plus(RESOLUTION)))
        .filter(rest -> !rest.isNegative() && rest.compareTo(RESOLUTION.multipliedBy(2)) < 0)
        .max(Comparator.naturalOrder());
  }
}
