package io.deltamark.core.internal.registry;

import io.deltamark.core.TableName;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.TablePattern;
import io.deltamark.core.internal.capture.Capture;
import io.deltamark.core.internal.session.Session;

/** Builds the advice that tells a table's owner which command grants this user a missing right. */
public final class GrantAdvice {
  private final Dialect dialect;
  private final String user;

  public GrantAdvice(Session session) {
    this.dialect = session.dialect();
    this.user = session.dictionary().currentUser();
  }

  public String toPull() {
    return "Have the tables' owner run `deltamark install --grant-to " + shellQuote(user) + "`";
  }

  public String toPull(TableName table) {
    return installAdvice("--grant-to", table);
  }

  public String toPurge() {
    return "Have the tables' owner run `deltamark install --grant-purge " + shellQuote(user) + "`";
  }

  public String toPurge(Capture capture) {
    return capture.options().pipelineSchema().isPresent()
        ? "Have the owner add `--grant-purge "
            + shellQuote(user)
            + "` to the `deltamark generate` of the pipeline that manages it"
        : installAdvice("--grant-purge", capture.table());
  }

  private String installAdvice(String flag, TableName table) {
    return "Have the owner run `deltamark install %s %s --tables %s`"
        .formatted(flag, shellQuote(user), shellQuote(TablePattern.format(table, dialect)));
  }

  private static String shellQuote(String text) {
    return text.matches("[\\w@%.:-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
