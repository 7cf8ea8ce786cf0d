package io.deltamark.capture.internal.ddl;

import io.deltamark.core.TableName;
import io.deltamark.core.internal.ReservedNames;
import java.util.List;
import java.util.stream.Stream;

/**
 * The privileges that a user needs on Deltamark's tables, on the databases where a pull writes
 * batch numbers.
 *
 * @param onLogs those on one capture's logs
 * @param onSharedTables those that the user keeps for as long as it pulls or purges any table
 */
public record ReaderPrivileges(List<OnTable> onLogs, List<OnTable> onSharedTables) {
  /** Privileges on one table, as GRANT spells them. */
  public record OnTable(TableName table, String privileges) {}

  public static ReaderPrivileges toPull(InstallContext context, List<String> logs) {
    return new ReaderPrivileges(
        logs.stream().map(log -> on(context, log, "SELECT, UPDATE (batch)")).toList(),
        List.of(
            on(context, ReservedNames.REGISTRY, "SELECT"),
            on(context, ReservedNames.GRANTS, "SELECT"),
            on(context, ReservedNames.COUNTER, "SELECT, UPDATE"),
            on(context, ReservedNames.BATCHES, "SELECT, INSERT"),
            on(context, ReservedNames.CONSUMERS, "SELECT, INSERT, UPDATE, DELETE")));
  }

  /** What a purge needs besides: to delete keys and old batches, and to raise the purge floor. */
  public static ReaderPrivileges toPurge(InstallContext context, List<String> logs) {
    return new ReaderPrivileges(
        logs.stream().map(log -> on(context, log, "DELETE")).toList(),
        List.of(
            on(context, ReservedNames.REGISTRY, "UPDATE (purge_floor)"),
            on(context, ReservedNames.BATCHES, "DELETE")));
  }

  public List<OnTable> all() {
    return Stream.concat(onLogs.stream(), onSharedTables.stream()).toList();
  }

  private static OnTable on(InstallContext context, String name, String privileges) {
    TableName table = new TableName(context.home(), context.dialect().foldCase(name));
    return new OnTable(context.inChangelog(table), privileges);
  }
}
