package io.deltamark.capture.mysql;

import io.deltamark.capture.internal.Grantees;
import io.deltamark.capture.internal.Preflight;
import io.deltamark.capture.internal.Site;
import io.deltamark.capture.internal.Subject;
import io.deltamark.core.FailureException;
import io.deltamark.core.Finding;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.Capture;
import io.deltamark.core.internal.Dictionary;
import io.deltamark.core.internal.Session;
import io.deltamark.core.internal.Sql;
import io.deltamark.core.internal.SqlErrors;
import io.deltamark.core.mysql.MysqlDialect;
import io.deltamark.core.mysql.MysqlDictionary;
import io.deltamark.core.mysql.OwnersCatalog;
import io.deltamark.core.mysql.Replication;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The checks on MariaDB and MySQL. */
final class MysqlPreflight implements Preflight {
  private static final String HOME_PRIVILEGES =
      "SELECT, INSERT, UPDATE, DELETE, CREATE, DROP, CREATE ROUTINE, ALTER ROUTINE, EXECUTE";
  private static final int[] OLDEST_MARIADB = {10, 6, 0};

  /**
   * Earlier ones lack CREATE PROCEDURE IF NOT EXISTS, or the stack that following cascades needs.
   */
  private static final int[] OLDEST_MYSQL = {8, 0, 30};

  private final Site site;
  private final Session session;
  private final Facts facts;
  private final Templates templates;
  private final Account me;
  private final Privileges asDefiner;
  private final Privileges asSession;

  MysqlPreflight(Site site, Facts facts) {
    this.site = site;
    this.session = site.connected();
    this.facts = facts;
    this.templates = new Templates(site);
    String account = session.one(Sql.of("SELECT CURRENT_USER()"), row -> row.getString(1));
    this.me =
        new Account(
            account.substring(0, account.lastIndexOf('@')),
            account.substring(account.lastIndexOf('@') + 1));
    this.asDefiner = Privileges.ofDefiner(session);
    this.asSession = Privileges.ofSession(session);
  }

  @Override
  public List<Finding> server() {
    List<Finding> findings = new ArrayList<>();
    session.forEach(
        templates.load("check-server").render(),
        row -> {
          findings.addAll(version(row.getString("version")));
          if (Replication.isReadOnly(session)) {
            findings.add(
                Finding.problem(
                    "server", "it is read-only, as a replica is", "Install on the primary"));
          } else if (Replication.isApplying(session)) {
            findings.add(
                Finding.warning(
                    "server",
                    "it is a replica, and rows that arrive by replication fire no trigger here",
                    "Install on, and pull from, the one server that the application writes to"));
          }
          if (row.getBoolean("restricts_triggers")
              && asSession.missing(Right.onServer("SUPER")).isPresent()) {
            findings.add(
                Finding.problem(
                    "server",
                    "binary logging is on, so creating a trigger takes SUPER or log_bin_trust_function_creators",
                    "Run: SET GLOBAL log_bin_trust_function_creators = 1"));
          }
          if (row.getBoolean("logs_statements")) {
            findings.add(
                Finding.problem(
                    "server",
                    "binlog_format is STATEMENT, under which the triggers' writes do not replicate safely",
                    "Run: SET GLOBAL binlog_format = 'MIXED'"));
          }
          if (!row.getBoolean("has_home")) {
            findings.add(
                Finding.problem(
                    site.home(),
                    "there is no such database, or this user has no right in it",
                    "Run: CREATE DATABASE " + templates.identifier(site.home()).text()));
          }
        });
    require(
        findings,
        site.home(),
        "cannot create Deltamark's objects in this database",
        asDefiner,
        Right.onSchema(site.home(), HOME_PRIVILEGES));
    findings.addAll(sightOfTruncate());
    return findings;
  }

  private List<Finding> version(String text) {
    boolean mariadb = MysqlDialect.isMariadb(site.dialect());
    String product = mariadb ? "MariaDB " : "MySQL ";
    String number = text.replaceFirst("[^0-9.].*", "");
    int[] oldest = mariadb ? OLDEST_MARIADB : OLDEST_MYSQL;
    Finding note = Finding.note("server", product + number);
    return Arrays.compare(
                Arrays.stream(number.split("\\.")).mapToInt(Integer::parseInt).toArray(), oldest)
            >= 0
        ? List.of(note)
        : List.of(
            note,
            Finding.problem(
                "server",
                "this version is not supported",
                "Use " + product + oldest[0] + "." + oldest[1] + "." + oldest[2] + " or later"));
  }

  private List<Finding> sightOfTruncate() {
    Right process = Right.onServer("PROCESS");
    String blind = "the installing account lacks PROCESS, so a pull does not notice TRUNCATE";
    if (!facts.procedures().contains(OwnersCatalog.PROCEDURE)) {
      return asDefiner.missing(process).stream()
          .map(right -> Finding.warning("server", blind, fix(right, me)))
          .toList();
    }
    try {
      return new OwnersCatalog(session, site.home()).innodbTables(site.home()).isEmpty()
          ? List.of(Finding.warning("server", blind, fix(process, installer())))
          : List.of();
    } catch (FailureException e) {
      if (SqlErrors.vendorCode(e) != OwnersCatalog.NO_DEFINER) {
        throw e;
      }
      return List.of(
          Finding.problem(
              installer(),
              "this account installed capture and was dropped, so writes to captured tables fail",
              "Create it again with its grants (it can be locked), or uninstall and install as another"));
    }
  }

  private Account installer() {
    return session.one(
        Sql.of(
            "SELECT definer FROM information_schema.routines WHERE routine_schema = %s AND routine_name = %s",
            Sql.bind(site.home()), Sql.bind(OwnersCatalog.PROCEDURE)),
        row -> Account.parse(row.getString(1)));
  }

  @Override
  public List<Finding> table(Subject subject, Grantees grantees) {
    List<String> readers = grantees.readers();
    TableName table = subject.table().name();
    List<Finding> findings = new ArrayList<>();
    if (subject.mode().hasTriggers()) {
      boolean alters =
          subject.stampsTime() || (subject.mode().readsByTime() && subject.options().indexed());
      require(
          findings,
          table,
          "cannot put capture on it",
          asDefiner,
          Right.on(
              table, alters ? "SELECT, TRIGGER, ALTER, CREATE, INSERT, INDEX" : "SELECT, TRIGGER"));
      for (MysqlDictionary.Reference reference : facts.cascadesAbove(table)) {
        Dictionary.ForeignKey key = reference.key();
        require(
            findings,
            key.parent(),
            "cannot follow its cascades",
            asDefiner,
            Right.on(key.parent(), "SELECT, TRIGGER"));
        require(
            findings,
            key.child(),
            "cannot lock the rows that a cascade changes",
            asDefiner,
            Right.on(key.child(), "SELECT, UPDATE"));
        findings.addAll(laterTriggers(subject, key.parent()));
      }
    } else if (facts.storage(table).filter(storage -> !storage.isInnodb()).isPresent()) {
      findings.add(
          Finding.warning(
              table,
              "it is not an InnoDB table, so it is read outside the pull's snapshot and its writers wait for that",
              "Convert it with ALTER TABLE ... ENGINE = InnoDB"));
    }
    if (!readers.isEmpty()) {
      require(
          findings,
          site.home(),
          "cannot grant to readers",
          asSession,
          Right.onSchema(site.home(), "GRANT OPTION"));
      require(
          findings,
          table,
          "cannot grant to readers",
          asSession,
          Right.on(table, "SELECT, GRANT OPTION"));
      readers.stream()
          .filter(this::isUnknown)
          .forEach(
              reader ->
                  findings.add(
                      Finding.problem(
                          reader,
                          "there is no such user or role",
                          "Create it, or write --grant-to or --grant-purge as user@host")));
    }
    return findings;
  }

  private List<Finding> laterTriggers(Subject subject, TableName parent) {
    return facts.beforeUpdateTriggers(parent).stream()
        .dropWhile(trigger -> !trigger.startsWith(subject.name()))
        .filter(trigger -> !trigger.startsWith("dm_"))
        .map(
            trigger ->
                Finding.warning(
                    parent,
                    "BEFORE trigger "
                        + trigger
                        + " fires after the one that follows cascades; a cascade is lost if it changes a referenced column",
                    "Pause and resume " + subject.table().name() + ", which puts ours last"))
        .toList();
  }

  private boolean isUnknown(String reader) {
    Account account = Account.parse(reader);
    return asSession.missing(Right.onSchema("mysql", "SELECT")).isEmpty()
        && session
            .first(
                Sql.of(
                    "SELECT 1 FROM mysql.user WHERE user = %s AND host IN (%s, %s)",
                    Sql.bind(account.user()),
                    Sql.bind(account.host()),
                    Sql.bind(account.host().isEmpty() ? "%" : account.host())),
                row -> true)
            .isEmpty();
  }

  @Override
  public List<Finding> pull(Capture capture) {
    List<Finding> findings = new ArrayList<>();
    Right.toPull(site.home(), capture.name(), capture.table(), capture.hasKeyLog())
        .forEach(right -> require(findings, capture.table(), "cannot pull it", asSession, right));
    if (capture.hasKeyLog() && Replication.isReadOnly(session)) {
      findings.add(
          Finding.problem(
              "server",
              "it is read-only, as a replica is, and a pull has to write batch numbers",
              "Pull from the primary"));
    }
    return findings;
  }

  @Override
  public List<String> purge(Capture capture) {
    return Right.toPurge(site.home(), capture.name(), capture.hasKeyLog()).stream()
        .flatMap(right -> asSession.missing(right).stream())
        .map(right -> right.grantTo(me, templates).text())
        .toList();
  }

  private void require(
      List<Finding> findings, Object object, String problem, Privileges held, Right needed) {
    held.missing(needed)
        .ifPresent(
            right -> findings.add(Finding.problem(object, me + " " + problem, fix(right, me))));
  }

  private String fix(Right right, Account account) {
    return "Run: " + right.grantTo(account, templates).text();
  }
}
