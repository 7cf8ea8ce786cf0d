package io.deltamark.bench.internal.scratch;

import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.internal.sql.SqlTemplate;
import java.util.Arrays;
import java.util.List;

/** A template of no, one or many statements, with a line that holds a slash between them. */
public final class SlashSeparatedScript {
  private SlashSeparatedScript() {}

  public static List<Sql> statements(SqlTemplate template) {
    return Arrays.stream(template.render().text().split("(?m)^/$"))
        .map(String::strip)
        .filter(statement -> !statement.isEmpty())
        .map(Sql::of)
        .toList();
  }

  public static void run(Session session, SqlTemplate template) {
    statements(template).forEach(session::execute);
  }
}
