package io.deltamark.capture.internal.install;

import io.deltamark.capture.internal.ddl.ChangeSet;
import io.deltamark.capture.internal.format.XmlChangelogWriter;
import io.deltamark.core.FailureException;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.session.Session;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import liquibase.Scope;
import liquibase.UpdateSummaryEnum;
import liquibase.UpdateSummaryOutputEnum;
import liquibase.changelog.FastCheckService;
import liquibase.command.CommandScope;
import liquibase.command.core.UpdateCommandStep;
import liquibase.command.core.helpers.DbUrlConnectionArgumentsCommandStep;
import liquibase.command.core.helpers.ShowSummaryArgument;
import liquibase.database.Database;
import liquibase.database.DatabaseFactory;
import liquibase.database.jvm.JdbcConnection;
import liquibase.lockservice.LockServiceFactory;
import liquibase.logging.core.NoOpLogService;
import liquibase.resource.DirectoryResourceAccessor;
import liquibase.ui.LoggerUIService;

/**
 * The only class that touches Liquibase, so that it loads only when there is something to apply.
 */
final class LiquibaseRunner {
  private static final String FILE = "changelog.xml";

  private LiquibaseRunner() {}

  // Synchronized because Liquibase keeps its services in statics, and resets them after each run.
  static synchronized void update(
      Session session, String home, List<ChangeSet> changeSets, boolean breakStaleLock) {
    try {
      Path folder = Files.createTempDirectory("deltamark-changelog");
      try {
        Files.writeString(folder.resolve(FILE), XmlChangelogWriter.render(Map.of(), changeSets));
        Scope.child(quietScope(folder), () -> run(session, home, breakStaleLock));
      } finally {
        Files.deleteIfExists(folder.resolve(FILE));
        Files.delete(folder);
      }
    } catch (Exception e) {
      throw failure(session, e);
    } finally {
      // Liquibase leaves autocommit off.
      session.rollback();
    }
  }

  private static Map<String, Object> quietScope(Path folder) throws IOException {
    return Map.of(
        Scope.Attr.resourceAccessor.name(),
        new DirectoryResourceAccessor(folder),
        Scope.Attr.logService.name(),
        new NoOpLogService(),
        Scope.Attr.ui.name(),
        new LoggerUIService(),
        "liquibase.analytics.enabled",
        false,

        // The file was written a moment ago, and loading its schema takes longer than applying it.
        "liquibase.validateXmlChangelogFiles",
        false);
  }

  private static void run(Session session, String home, boolean breakStaleLock) throws Exception {
    Database database =
        DatabaseFactory.getInstance()
            .findCorrectDatabaseImplementation(new JdbcConnection(session.connection()));
    database.setLiquibaseCatalogName(database.supportsSchemas() ? null : home);
    database.setLiquibaseSchemaName(home);
    database.setDatabaseChangeLogTableName(session.dialect().foldCase(ReservedNames.HISTORY));
    database.setDatabaseChangeLogLockTableName(
        session.dialect().foldCase(ReservedNames.HISTORY_LOCK));
    if (breakStaleLock) {
      LockServiceFactory.getInstance().getLockService(database).forceReleaseLock();
    }
    Scope.getCurrentScope().getSingleton(FastCheckService.class).clearCache();
    new CommandScope(UpdateCommandStep.COMMAND_NAME)
        .addArgumentValue(DbUrlConnectionArgumentsCommandStep.DATABASE_ARG, database)
        .addArgumentValue(UpdateCommandStep.CHANGELOG_FILE_ARG, FILE)
        .addArgumentValue(ShowSummaryArgument.SHOW_SUMMARY, UpdateSummaryEnum.OFF)
        .addArgumentValue(ShowSummaryArgument.SHOW_SUMMARY_OUTPUT, UpdateSummaryOutputEnum.LOG)
        .setOutput(OutputStream.nullOutputStream())
        .execute();
  }

  private static FailureException failure(Session session, Exception error) {
    Throwable root = error;
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      if (cause instanceof SQLException sql) {
        return session.translate(sql);
      }
      root = cause;
    }
    return FailureException.lasting(
        "changelog", String.valueOf(root.getMessage()).strip().replaceAll("\\s+", " "), "", error);
  }
}
