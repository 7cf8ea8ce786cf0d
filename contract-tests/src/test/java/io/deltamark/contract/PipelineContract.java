package io.deltamark.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.deltamark.capture.ChangelogFormat;
import io.deltamark.capture.Installer;
import io.deltamark.core.CaptureMode;
import io.deltamark.core.CaptureOptions;
import io.deltamark.core.CaptureRules;
import io.deltamark.core.Finding;
import io.deltamark.core.RefusedException;
import io.deltamark.core.internal.Dialect;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Capture that a team's own migrations manage. */
public interface PipelineContract extends Contract {
  @ParameterizedTest(name = "{0}")
  @EnumSource(names = {"XML", "SQL"})
  default void generatingAgainOnlyAppends(
      ChangelogFormat format, TestDatabase db, @TempDir Path folder) {
    db.create("t");
    db.run("CREATE TABLE u (id INT PRIMARY KEY, code INT NOT NULL)", "INSERT INTO u VALUES (1, 7)");
    Migrations team = new Migrations(db, folder, format);
    team.migrate(CaptureRules.of("t, u"));
    Copy copy = db.copy().pulled();

    db.run(db.flavor().dropTrigger("t", db.triggersOn("t").get(0)));
    db.insert("t", 1);
    team.migrate(CaptureRules.of("t, u"));
    copy.assertResets("t");

    CaptureOptions log = CaptureOptions.of(CaptureMode.LOG);
    team.migrate(CaptureRules.of("u").and("t", log));
    db.insert("t", 2);
    copy.assertResets("t");

    team.migrate(CaptureRules.of("t", log).and("u", log.withKey(List.of("code"))));
    assertThat(copy.pull()).containsExactly("reset u", "upsert u 7");

    team.migrate(CaptureRules.of("t", log));
    db.run("DELETE FROM u", "DELETE FROM t WHERE id = 1");
    assertThat(copy.resync()).containsExactly("delete t 1");
    assertThat(db.installer().generate(CaptureRules.of("t", log)).append(folder, format).file())
        .isEmpty();
  }

  @Test
  default void aWholeFolderInstallsOnAFreshDatabaseUnderOtherNames(
      TestDatabase db, @TempDir Path folder) {
    db.create("t", "u");
    TestDatabase.User developer = db.newUser();
    Installer installer = db.installer().grantingTo(List.of(developer.name()));
    installer.generate(CaptureRules.of("t, u")).write(folder, ChangelogFormat.XML);
    Path changelog =
        installer
            .generate(CaptureRules.of("t", CaptureOptions.of(CaptureMode.LOG)))
            .write(folder, ChangelogFormat.XML);
    new TeamLiquibase(db, changelog).update();
    Copy development = db.copy().through(developer.database()).pulled();

    TestDatabase production = db.closeLater(open());
    String schema = production.uniqueSchema();
    production.create(schema + ".t", schema + ".u");
    TestDatabase.User reader = production.newUser();
    Dialect dialect = db.dialect();
    new TeamLiquibase(
            production,
            changelog,
            Map.of(
                "deltamark.schema",
                dialect.foldCase(schema),
                "deltamark.grantee",
                dialect.foldCase(reader.name())))
        .update();
    Copy copy = production.copy().through(reader.database()).pulled();
    production.insert(schema + ".t", 1);
    db.insert("t", 2);

    assertThat(copy.pull()).containsExactly("upsert t 1");
    assertThat(copy.output()).containsIgnoringCase("\"schema\":\"" + schema + "\"");
    assertThat(development.pull()).containsExactly("upsert t 2");
  }

  @Test
  default void installRefusesWhatAPipelineManages(TestDatabase db, @TempDir Path folder) {
    db.create("t");
    new Migrations(db, folder, ChangelogFormat.XML).migrate(CaptureRules.of("t"));
    String before = db.definitions();

    assertThatThrownBy(() -> db.install("t", CaptureMode.LOG))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("pipeline")
        .hasMessageContaining("deltamark generate");
    assertThat(db.definitions()).isEqualTo(before);
  }

  @ParameterizedTest(name = "{0}")
  @EnumSource(names = {"FLYWAY", "PLAIN"})
  default void scriptsInstallAndChangeCapture(
      ChangelogFormat format, TestDatabase db, @TempDir Path folder) {
    db.create("t");
    Migrations team = new Migrations(db, folder, format);
    team.migrate(CaptureRules.of("t"));
    Copy copy = db.copy().pulled();
    db.insert("t", 1);
    assertThat(copy.pull()).containsExactly("upsert t 1");

    team.migrate(CaptureRules.of("t", CaptureOptions.of(CaptureMode.LOG)));
    copy.assertResets("t");
    db.run("DELETE FROM t");
    assertThat(copy.pull()).containsExactly("delete t 1");
    assertThat(db.installer().check(CaptureRules.none())).noneMatch(Finding::isProblem);
  }

  /** The entity of an application that knows nothing of Deltamark. */
  @Entity
  @Table(name = "t")
  class Item {
    @Id int id;
    String v;
  }

  @Triggered
  default void hibernateValidatesAndWritesACapturedTable(CaptureMode mode, TestDatabase db) {
    Copy copy = db.captured(mode, 1, 2);
    Configuration application =
        new Configuration()
            .addAnnotatedClass(Item.class)
            .setProperty("hibernate.hbm2ddl.auto", "validate")
            .setProperty("hibernate.jdbc.batch_size", "10");
    application
        .getProperties()
        .put("jakarta.persistence.nonJtaDataSource", db.database().dataSource());
    try (SessionFactory sessions = application.buildSessionFactory()) {
      sessions.inTransaction(
          session -> {
            Item added = new Item();
            added.id = 3;
            added.v = "added";
            session.persist(added);
            session.find(Item.class, 1).v = "changed";
            session.remove(session.find(Item.class, 2));
          });
    }

    assertThat(copy.pull()).containsExactlyInAnyOrder("upsert t 1", "delete t 2", "upsert t 3");
    copy.assertMatches("t");
  }
}
