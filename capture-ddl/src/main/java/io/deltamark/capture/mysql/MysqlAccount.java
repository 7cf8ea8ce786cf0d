package io.deltamark.capture.mysql;

import io.deltamark.core.RefusedException;
import io.deltamark.core.internal.sql.Sql;

/**
 * A user or role.
 *
 * @param host empty for a role, or for the user at any host
 */
record MysqlAccount(String user, String host) {
  /** From {@code user} or {@code user@host}; either part may be in quotes. */
  static MysqlAccount parse(String written) {
    String text = written.strip();
    int at = text.lastIndexOf('@');
    MysqlAccount account =
        at < 0
            ? new MysqlAccount(unquoted(text), "")
            : new MysqlAccount(unquoted(text.substring(0, at)), unquoted(text.substring(at + 1)));
    if (account.user.isEmpty()) {
      throw new RefusedException(
          "--grant-to", "'" + written + "' names no user", "Write user or user@host");
    }
    return account;
  }

  private static String unquoted(String part) {
    return part.replaceFirst("^(['`\"])(.*)\\1$", "$2");
  }

  Sql sql(MysqlTemplates templates) {
    return host.isEmpty()
        ? templates.identifier(user)
        : Sql.of("%s@%s", templates.identifier(user), templates.identifier(host));
  }

  /** As {@code information_schema} spells a user. */
  String grantee() {
    return "'" + user + "'@'" + (host.isEmpty() ? "%" : host) + "'";
  }

  @Override
  public String toString() {
    return host.isEmpty() ? user : user + "@" + host;
  }
}
