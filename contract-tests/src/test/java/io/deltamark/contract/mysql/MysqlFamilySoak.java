package io.deltamark.contract.mysql;

import io.deltamark.contract.TestDatabase;
import io.deltamark.contract.soak.SoakContract;
import io.deltamark.sandbox.mysql.MysqlServer;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;

/** The soak, on a server of its own that makes commits durable, since it is crashed. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class MysqlFamilySoak extends SoakContract {
  private final Product product;
  private MysqlServer server;
  private int databases;

  MysqlFamilySoak(Product product) {
    this.product = product;
  }

  @BeforeAll
  void launch() {
    server = product.launch(3, Map.of("innodb-flush-log-at-trx-commit", "2"));
  }

  @AfterAll
  void close() {
    if (server != null) {
      server.close();
    }
  }

  @Override
  public TestDatabase open() {
    return new MysqlDatabase(product, server, "soak" + ++databases);
  }
}
