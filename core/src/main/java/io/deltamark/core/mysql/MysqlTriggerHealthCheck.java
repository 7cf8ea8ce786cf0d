package io.deltamark.core.mysql;

import static java.util.stream.Collectors.joining;

import io.deltamark.core.Column;
import io.deltamark.core.FailureException;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.capture.Capture;
import io.deltamark.core.internal.capture.CaptureObject;
import io.deltamark.core.internal.errors.SqlErrors;
import io.deltamark.core.internal.session.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds what stops the triggers of active captures from seeing every change. */
final class MysqlTriggerHealthCheck {
  private final Session session;
  private final MysqlDictionary dictionary;

  MysqlTriggerHealthCheck(Session session, MysqlDictionary dictionary) {
    this.session = session;
    this.dictionary = dictionary;
  }

  Map<String, String> of(List<Capture> captures) {
    Map<String, String> damage = new HashMap<>();
    if (captures.isEmpty()) {
      return damage;
    }
    List<TableName> tables =
        captures.stream()
            .flatMap(capture -> Stream.of(capture.table(), capture.keyLog(session.dialect())))
            .toList();
    Map<TableName, String> rowEnds = new HashMap<>();
    Map<TableName, List<Column>> columns = dictionary.columns(tables, rowEnds);
    Map<TableName, TableStorage> storage = TableStorage.of(session, tables);
    InstallerCatalog catalog = new InstallerCatalog(session, captures.get(0).home());
    for (Capture capture : captures) {
      ofTables(capture, columns, storage)
          .or(
              () ->
                  Optional.ofNullable(rowEnds.get(capture.table()))
                      .filter(capture.key()::contains)
                      .map(
                          end ->
                              "its key holds "
                                  + end
                                  + ", the end of a version, which hides deletes"))
          .or(() -> ofPrograms(capture, catalog))
          .ifPresent(cause -> damage.put(capture.name(), cause));
    }
    return damage;
  }

  private Optional<String> ofTables(
      Capture capture, Map<TableName, List<Column>> columns, Map<TableName, TableStorage> storage) {
    List<Column> own = columns.get(capture.table());
    TableName keyLog = capture.keyLog(session.dialect());
    List<Column> logged = columns.get(keyLog);
    if (own == null) {
      return Optional.of("the table is gone, or has another name");
    }
    if (logged == null) {
      return Optional.of("table " + keyLog.name() + " is missing");
    }
    if (!capture.installedHash().equals(capture.home())) {
      return Optional.of(
          capture.installedHash().isEmpty()
              ? "a repair of its triggers did not finish"
              : "its registry is a copy of the one in "
                  + capture.installedHash()
                  + ", and lists that one's tables");
    }
    for (TableName table : List.of(capture.table(), keyLog)) {
      TableStorage stored = storage.get(table);
      if (stored != null && !stored.isInnodb()) {
        return Optional.of(table + " uses " + stored.engine() + ", which has no transactions");
      }
    }
    for (int i = 0; i < capture.key().size(); i++) {
      String name = capture.key().get(i);
      Optional<Column> column = find(own, name);
      if (column.isEmpty()) {
        return Optional.of("key column " + name + " is gone, or has another name");
      }
      String loggedType =
          find(logged, ReservedNames.keyLogColumn(i).text())
              .map(Column::declaredType)
              .orElse("nothing");
      if (!MysqlTypes.loggedType(column.get()).equals(loggedType)) {
        return Optional.of(
            "key column "
                + name
                + " is "
                + column.get().declaredType()
                + ", but its triggers log "
                + loggedType);
      }
      if (column.get().nullable()) {
        return Optional.of("key column " + name + " now allows NULL");
      }
    }
    return capture.objects(CaptureObject.Kind.COLUMN).stream()
        .filter(stamp -> find(own, stamp.name()).isEmpty())
        .findFirst()
        .map(stamp -> stamp + " is missing");
  }

  private Optional<String> ofPrograms(Capture capture, InstallerCatalog catalog) {
    try {
      return compare(capture, catalog.programs(capture), catalog.cascadesReaching(capture.table()));
    } catch (FailureException e) {
      if (SqlErrors.vendorCode(e) == InstallerCatalog.NO_DEFINER) {
        return Optional.of("the account that installed it was dropped, so its triggers fail");
      }
      if (session.errorKind(e) == Dialect.ErrorKind.MISSING_OBJECT) {
        return Optional.of(
            "procedure "
                + InstallerCatalog.PROCEDURE
                + " is missing, as after a dump without --routines");
      }
      throw e;
    }
  }

  private Optional<String> compare(
      Capture capture,
      List<InstallerCatalog.StoredProgram> programs,
      List<ForeignKeyCascade> cascades) {
    for (CaptureObject object : capture.objects()) {
      TableName table = object.table();
      boolean isProgram =
          object.kind() == CaptureObject.Kind.TRIGGER
              || object.kind() == CaptureObject.Kind.ROUTINE;
      if (isProgram
          && programs.stream()
              .noneMatch(
                  p ->
                      p.name().equals(object.name())
                          && p.table().equals(table == null ? "" : table.name()))) {
        return Optional.of(object + " is missing");
      }
    }
    TriggerFingerprint found =
        TriggerFingerprint.of(
            programs.stream().mapToLong(InstallerCatalog.StoredProgram::checksum).sum(),
            cascades,
            dictionary.comparedInvisibleColumns(capture.table(), capture.options()));
    if (!found.hasInvisibleColumnsOf(capture.definitionHash())) {
      return Optional.of(
          "its invisible columns are no longer those that --skip-unchanged compares");
    }
    if (!found.hasCascadesOf(capture.definitionHash())) {
      String names = cascades.stream().map(ForeignKeyCascade::name).collect(joining(", "));
      return Optional.of(
          capture.options().followsCascades()
              ? "the foreign keys that cascade into it changed"
                  + (names.isEmpty() ? "" : ", and are now " + names)
              : "foreign key "
                  + names
                  + " now cascades into it, which fires no trigger and needs --follow-cascades");
    }
    return found.hasCodeOf(capture.definitionHash())
        ? Optional.empty()
        : Optional.of("its triggers or their procedures were altered");
  }

  private static Optional<Column> find(List<Column> columns, String name) {
    return columns.stream().filter(column -> column.name().equals(name)).findFirst();
  }
}
