package io.deltamark.core.oracle;

import static java.util.Objects.requireNonNullElse;

import io.deltamark.core.TableName;
import io.deltamark.core.internal.capture.Capture;
import io.deltamark.core.internal.capture.CaptureObject.Kind;
import io.deltamark.core.internal.catalog.TriggerHealthCheck;
import io.deltamark.core.internal.session.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds the objects of active captures that are missing, disabled, invalid or altered. */
final class OracleTriggerHealthCheck {
  private final List<Capture> captures;
  private final Set<TableName> tables;
  private final Map<TableName, Set<String>> stampColumns = new HashMap<>();
  private final Map<TableName, Trigger> triggers = new HashMap<>();

  private record Trigger(
      TableName table, boolean enabled, boolean compiles, OracleTriggerDefinition definition) {}

  OracleTriggerHealthCheck(Session session, Collection<Capture> all) {
    captures = all.stream().filter(Capture::hasKeyLog).toList();
    List<TableName> captured = captures.stream().map(Capture::table).toList();
    List<TableName> wanted = new ArrayList<>(captured);
    captures.forEach(capture -> wanted.addAll(objectNames(capture, Kind.TABLE)));
    tables = OracleDictionary.existing(session, wanted);
    OracleDictionary.forEachRow(
        session,
        OracleDictionary.template("stamp-columns"),
        captured,
        row ->
            stampColumns
                .computeIfAbsent(OracleDictionary.tableOf(row), t -> new HashSet<>())
                .add(row.getString("column_name")));
    OracleDictionary.forEachRow(
        session,
        OracleDictionary.template("triggers"),
        captures.stream().flatMap(c -> objectNames(c, Kind.TRIGGER).stream()).toList(),
        this::readTrigger);
  }

  // The body is a LONG, which the driver streams: it has to be read last.
  private void readTrigger(ResultSet row) throws SQLException {
    TableName name = new TableName(row.getString("owner"), row.getString("trigger_name"));
    triggers.put(
        name,
        new Trigger(
            new TableName(row.getString("table_owner"), row.getString("table_name")),
            row.getString("status").equals("ENABLED"),
            row.getInt("error_count") == 0,
            new OracleTriggerDefinition(
                name.name(),
                row.getString("trigger_type"),
                row.getString("triggering_event"),
                requireNonNullElse(row.getString("when_clause"), ""),
                requireNonNullElse(row.getString("trigger_body"), ""))));
  }

  Map<String, String> findProblems() {
    return TriggerHealthCheck.problems(captures, this::check);
  }

  private Optional<String> check(Capture capture) {
    if (!tables.contains(capture.table())) {
      return Optional.of("the table is gone, has another name, or is not granted to this user");
    }
    for (TableName log : objectNames(capture, Kind.TABLE)) {
      if (!tables.contains(log)) {
        return Optional.of("table " + log.name() + " is missing, or is not granted to this user");
      }
    }
    Set<String> stamps = stampColumns.getOrDefault(capture.table(), Set.of());
    return TriggerHealthCheck.firstMissing(
            capture.objects(Kind.COLUMN), c -> !stamps.contains(c.name()))
        .or(() -> checkTriggers(capture));
  }

  private Optional<String> checkTriggers(Capture capture) {
    List<OracleTriggerDefinition> definitions = new ArrayList<>();
    for (TableName name : objectNames(capture, Kind.TRIGGER)) {
      Trigger trigger = triggers.get(name);
      if (trigger == null || !trigger.table().equals(capture.table())) {
        return Optional.of("trigger " + name.name() + " is missing");
      }
      if (!trigger.enabled() || !trigger.compiles()) {
        return Optional.of(
            "trigger " + name.name() + (trigger.enabled() ? " is invalid" : " is disabled"));
      }
      definitions.add(trigger.definition());
    }
    if (capture.installedHash().isEmpty()) {
      return Optional.of("a repair of it is running, or did not finish");
    }
    return capture.installedHash().equals(OracleTriggerDefinition.hash(definitions, capture.home()))
        ? Optional.empty()
        : Optional.of("its triggers were altered");
  }

  private static List<TableName> objectNames(Capture capture, Kind kind) {
    String schema = kind == Kind.TABLE ? capture.home() : capture.table().schema();
    return capture.objects(kind).stream()
        .map(object -> new TableName(schema, object.name()))
        .toList();
  }
}
