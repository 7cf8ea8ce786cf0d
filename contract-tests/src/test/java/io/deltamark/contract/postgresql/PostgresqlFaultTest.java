package io.deltamark.contract.postgresql;

import io.deltamark.contract.TestDatabase;
import io.deltamark.contract.faults.FaultContract;

class PostgresqlFaultTest extends FaultContract {
  @Override
  public TestDatabase open() {
    return new PostgresqlDatabase(PostgresqlServers.usual());
  }
}
