package io.deltamark.contract.mysql;

import io.deltamark.contract.TestDatabase;
import io.deltamark.contract.faults.FaultContract;

class MariadbFaultTest extends FaultContract {
  @Override
  public TestDatabase open() {
    return new MysqlDatabase(Product.MARIADB);
  }
}
