package io.deltamark.contract.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.deltamark.core.Database;
import io.deltamark.core.FailureException;
import io.deltamark.core.TableSelector;
import io.deltamark.core.internal.session.Session;
import io.deltamark.replicate.Sync;
import io.deltamark.replicate.SyncOptions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Settings that managed services and clusters often have. Each test puts its own back. */
final class MysqlServerSettingsTest extends OnBothServers {
  MysqlServerSettingsTest(Product product) {
    super(product);
  }

  @Test
  void installAndSyncWorkWhereEveryTableNeedsAPrimaryKey() {
    String setting =
        product == Product.MARIADB ? "innodb_force_primary_key" : "sql_require_primary_key";
    try (MysqlDatabase mirror = new MysqlDatabase(product)) {
      db.admin().run("SET GLOBAL " + setting + " = ON");
      db.insert("t", 1, 2);
      assertThat(capture("t", STAMP)).hasSize(3);
      Sync sync = Sync.of(db.database(), mirror.database(), SyncOptions.mirror());
      sync.run();
      // Rows that swap a unique value go through a temporary table.
      mirror.run("ALTER TABLE t ADD UNIQUE (v)");
      db.run("UPDATE t SET v = CONCAT('v', 3 - id)");
      sync.run();
      assertThat(mirror.owner().column("SELECT v FROM t ORDER BY id")).containsExactly("v2", "v1");
      db.installer().uninstall(TableSelector.all());
      assertThat(db.owner().column("SHOW TABLES")).containsExactly("t");
    } finally {
      db.admin().run("SET GLOBAL " + setting + " = OFF");
    }
  }

  @Test
  void aFullServerIsWorthARetryAndIsNotBlamedOnThePassword() {
    db.admin().run("SET GLOBAL max_connections = 10");
    try {
      assertFillsUp();
    } finally {
      db.admin().run("SET GLOBAL max_connections = DEFAULT");
    }
  }

  @Test
  void anAccountAtItsConnectionLimitIsWorthARetry() {
    db.admin().run("ALTER USER " + db.ownerName() + " WITH MAX_USER_CONNECTIONS 2");
    assertFillsUp();
  }

  @Test
  void aFirstLoginToMysqlWithNoTlsIsToldWhatItNeeds() {
    String user = db.ownerName() + "_new";
    db.admin().run("CREATE USER " + user + " IDENTIFIED BY 'secret'");
    String plain = db.server().url("", user, "secret").replace("&allowPublicKeyRetrieval=true", "");
    try {
      if (product == Product.MYSQL) {
        assertThatThrownBy(() -> Session.open(Database.at(plain)))
            .hasMessageContaining("sslmode=require");
      }
      try (Session session =
          Session.open(Database.at(plain + (product == Product.MYSQL ? "&sslmode=require" : "")))) {
        assertThat(session.dialect().id()).isEqualToIgnoringCase(product.name());
      }
    } finally {
      db.admin().run("DROP USER " + user);
    }
  }

  private void assertFillsUp() {
    Database database = db.database();
    List<Session> open = new ArrayList<>();
    try {
      assertThatThrownBy(
              () -> {
                while (open.size() < 20) {
                  open.add(Session.open(database));
                }
              })
          .hasMessageContaining("connections")
          .hasMessageNotContaining("password")
          .isInstanceOfSatisfying(
              FailureException.class, e -> assertThat(e.isRetryable()).isTrue());
    } finally {
      open.forEach(Session::close);
    }
  }
}
