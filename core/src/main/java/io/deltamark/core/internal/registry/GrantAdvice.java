package io.deltamark.core.internal.registry;

import io.deltamark.core.TableName;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.TablePattern;
import io.deltamark.core.internal.capture.Capture;
import io.deltamark.core.internal.session.Session;

/** Words the command by which a table's owner gives the session's user a right, and no more. */
public final class GrantAdvice {
  private final Dialect dialect;
  private final String user;

  public GrantAdvice(Session session) {
    this.dialect = session.dialect();
    this.user = session.dictionary().currentUser();
  }

  public String toPull() {
    return "Have the tables' owner run `deltamark install --grant-to " + shellWord(user) + "`";
  }

  public String toPull(TableName table) {
    return install("--grant-to", table);
  }

  public String toPurge() {
    return "Have the tables' owner run `deltamark install --grant-purge " + shellWord(user) + "`";
  }

  public String toPurge(Capture capture) {
    return capture.options().pipelineSchema().isPresent()
        ? "Have the owner add `--grant-purge "
            + shellWord(user)
            + "` to the `deltamark generate` of the pipeline that manages it"
        : install("--grant-purge", capture.table());
  }

  private String install(String flag, TableName table) {
    return "Have the owner run `deltamark install %s %s --tables %s`"
        .formatted(flag, shellWord(user), shellWord(TablePattern.format(table, dialect)));
  }

  private static String shellWord(String text) {
    return text.matches("[\\w@%.:-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
