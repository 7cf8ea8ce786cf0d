package io.deltamark.cli.report;

import io.deltamark.extract.Status;
import java.math.BigDecimal;

/** Tables and consumers, as {@code status} and {@code consumers list} show them. */
public final class StatusReport {
  private StatusReport() {}

  public static String text(Status status) {
    if (status.tables().isEmpty()) {
      return "No table is captured.\n";
    }
    TextTableBuilder tables =
        new TextTableBuilder("TABLE", "MODE", "HEALTH", "AUDIT ROWS", "AUDIT SIZE")
            .alignRight(3, 4);
    StringBuilder problems = new StringBuilder();
    for (Status.TableStatus table : status.tables()) {
      tables.addRow(
          table.table(),
          table.mode(),
          health(table),
          HumanFormat.number(table.auditRows()),
          HumanFormat.size(table.auditBytes()));
      table.problem().ifPresent(problem -> problems.append(problem).append('\n'));
    }
    return tables + "\n" + (problems.isEmpty() ? "" : problems + "\n") + consumersText(status);
  }

  public static String consumersText(Status status) {
    if (status.consumers().isEmpty()) {
      return "No consumer is named, so purge goes by age alone.\n";
    }
    TextTableBuilder consumers =
        new TextTableBuilder(
                "CONSUMER", "TABLES", "LAG", "AUDIT ROWS NEEDED", "HOLDS BACK PURGE OF")
            .alignRight(1, 2, 3);
    for (Status.ConsumerStatus consumer : status.consumers()) {
      consumers.addRow(
          consumer.name(),
          HumanFormat.number(consumer.tables().size()),
          lag(consumer),
          HumanFormat.number(consumer.neededAuditRows()),
          consumer.holdsPurgeOf().isEmpty() ? "-" : HumanFormat.firstFew(consumer.holdsPurgeOf()));
    }
    return consumers.toString();
  }

  public static String lag(Status.ConsumerStatus consumer) {
    return (consumer.lagIsUpperBound() ? "at most " : "") + HumanFormat.duration(consumer.lag());
  }

  public static String json(Status status) {
    return JsonObjectBuilder.report()
        .withEach("tables", status.tables(), StatusReport::table)
        .withEach("consumers", status.consumers(), StatusReport::consumer)
        .toLine();
  }

  public static String consumersJson(Status status) {
    return JsonObjectBuilder.report()
        .withEach("consumers", status.consumers(), StatusReport::consumer)
        .toLine();
  }

  private static JsonObjectBuilder table(Status.TableStatus table) {
    JsonObjectBuilder json =
        JsonObjectBuilder.of(table.table())
            .with("mode", table.mode().toString())
            .with("health", health(table))
            .with("audit_rows", table.auditRows())
            .with("audit_bytes", table.auditBytes());
    table
        .problem()
        .ifPresent(problem -> json.with("problem", problem.problem()).with("fix", problem.fix()));
    return json;
  }

  private static JsonObjectBuilder consumer(Status.ConsumerStatus consumer) {
    return new JsonObjectBuilder()
        .with("name", consumer.name())
        .with("lag_seconds", BigDecimal.valueOf(consumer.lag().toMillis(), 3))
        .with("lag_is_upper_bound", consumer.lagIsUpperBound())
        .with("needed_audit_rows", consumer.neededAuditRows())
        .withEach("tables", consumer.tables(), JsonObjectBuilder::of)
        .withEach("holds_purge_of", consumer.holdsPurgeOf(), JsonObjectBuilder::of);
  }

  private static String health(Status.TableStatus table) {
    if (table.paused()) {
      return "paused";
    }
    return table.problem().isPresent() ? "broken" : "ok";
  }
}
