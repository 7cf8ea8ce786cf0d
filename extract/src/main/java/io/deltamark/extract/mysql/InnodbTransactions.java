package io.deltamark.extract.mysql;

import io.deltamark.core.FailureException;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.session.Backoff;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.mysql.MysqlDictionary;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** InnoDB's list of open transactions, which holds {@code clock} mode back. It takes PROCESS. */
final class InnodbTransactions {
  private static final int ATTEMPTS = 30;
  private static final int CACHE_MILLIS = 100;

  private final Session session;

  private record Sample(boolean fresh, Optional<Instant> oldest) {}

  InnodbTransactions(Session session) {
    this.session = session;
  }

  boolean areVisible() {
    return read().isPresent();
  }

  /** When the oldest writing transaction began. Empty if there is none that the user may see. */
  Optional<Instant> oldestStart() {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      Optional<Sample> sample = read();
      if (sample.isEmpty() || sample.get().fresh()) {
        return sample.flatMap(Sample::oldest);
      }
      // The pause varies, so that two pulls do not keep the list stale for each other.
      Duration pause =
          Duration.ofMillis(
              CACHE_MILLIS
                  + 5
                  + ThreadLocalRandom.current().nextInt(1 + attempt * CACHE_MILLIS / 4));
      if (!Backoff.sleep(pause)) {
        break;
      }
    }
    throw FailureException.passing(
        "information_schema.innodb_trx",
        "it is read so often that the server never refreshes it",
        "Let monitors read it less than ten times a second",
        null);
  }

  private Optional<Sample> read() {
    Sql marker = session.dialect().literal(UUID.randomUUID().toString());
    MysqlSealedSource.begin(session, "REPEATABLE READ", "WITH CONSISTENT SNAPSHOT");
    try {
      return session.first(
          MysqlSealedSource.template("open-transactions").with("marker", marker).render(),
          row ->
              new Sample(
                  row.getInt("fresh") > 0,
                  Optional.ofNullable(row.getString("oldest")).map(MysqlDictionary::parseUtc)));
    } catch (FailureException e) {
      if (session.errorKind(e) != Dialect.ErrorKind.PERMISSION) {
        throw e;
      }
      return Optional.empty();
    } finally {
      session.rollback();
    }
  }
}
