package io.deltamark.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.deltamark.capture.ChangelogFormat;
import io.deltamark.capture.Installer;
import io.deltamark.capture.Plan;
import io.deltamark.core.CaptureMode;
import io.deltamark.core.CaptureOptions;
import io.deltamark.core.CaptureRules;
import io.deltamark.core.Finding;
import io.deltamark.core.RefusedException;
import io.deltamark.core.TableSelector;
import io.deltamark.core.internal.registry.Registry;
import io.deltamark.core.internal.session.Session;
import io.deltamark.extract.Extractor;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What check and install tell each kind of user, and what a reader may be given. */
public interface RightsContract extends Contract {
  @Test
  default void aViewIsCalledAView(TestDatabase db) {
    Copy copy = db.captured(CaptureMode.LOG);
    db.run("CREATE VIEW w AS SELECT id FROM t");

    assertThatThrownBy(() -> db.install("w", CaptureMode.LOG)).hasMessageContaining("is a view");
    assertThatThrownBy(() -> db.installer().check(CaptureRules.of("w*")))
        .hasMessageContaining(db.table("w") + " is a view");
    assertThatThrownBy(() -> copy.pull(request -> request.withTables(TableSelector.of("w"))))
        .hasMessageContaining("is a view");
  }

  @Triggered
  default void aReaderPurgesOnceItHasThatGrantAndStillCannotWrite(
      CaptureMode mode, TestDatabase db) {
    db.create("t");
    db.insert("t", 1, 2);
    TestDatabase.User reader = db.newUser();
    String before = db.definitions();
    CaptureRules rules = CaptureRules.of("t", CaptureOptions.of(mode));
    db.installer().grantingTo(List.of(reader.name())).install(rules);
    Copy copy = db.copy().through(reader.database()).pulled();
    Installer asReader = Installer.of(reader.database());

    assertThatThrownBy(() -> purge(db, reader, "t"))
        .hasMessageContaining("may not purge")
        .hasMessageContaining("deltamark install --grant-purge")
        .hasMessageNotContaining("deltamark check");
    assertThat(asReader.checkPurge(TableSelector.all()))
        .singleElement()
        .matches(finding -> finding.isProblem() && finding.fix().contains("--grant-purge"));

    Installer granting = db.installer().grantingPurgeTo(List.of(reader.name()));
    granting.install(rules);
    db.run("DELETE FROM t WHERE id = 1");

    assertThat(granting.planInstall(rules).isEmpty()).isTrue();
    assertThat(copy.pull()).contains("delete t 1").doesNotContain("reset t");
    assertThat(asReader.checkPurge(TableSelector.all())).isEmpty();
    Background.until(() -> purge(db, reader, "t") > 0);
    assertThatThrownBy(() -> db.client(reader.database()).run("DELETE FROM " + db.schema() + ".t"))
        .hasCauseInstanceOf(SQLException.class);
    db.installer().uninstall(TableSelector.all());
    assertThat(db.definitions()).isEqualTo(before);
  }

  @Test
  default void theRightToPurgeIsForNamedTablesAndOutlastsAChangeOfMode(TestDatabase db) {
    db.create("t", "u", "x");
    db.insert("t", 1);
    TestDatabase.User reader = db.newUser();
    db.installer().grantingTo(List.of(reader.name())).install("x");
    db.installer().grantingPurgeTo(List.of(reader.name())).install("t, u");

    db.install("t", CaptureMode.LOG);
    db.installer().uninstall(TableSelector.of("u"));
    db.run("DELETE FROM t");

    Background.until(() -> purge(db, reader, "t") > 0);
    assertThatThrownBy(() -> purge(db, reader, "x")).hasMessageContaining("may not purge");
    db.installer().uninstall(TableSelector.of("t"));
    assertThatThrownBy(
            () ->
                db.client(reader.database()).run("UPDATE " + registry(db) + " SET purge_floor = 0"))
        .hasMessageFindingMatch("denied|insufficient privileges");
  }

  @Test
  default void aChangelogGivesAndTakesBackTheRightToPurge(TestDatabase db, @TempDir Path folder) {
    db.create("t");
    db.insert("t", 1);
    TestDatabase.User reader = db.newUser();
    List<String> users = List.of(reader.name());
    CaptureRules rules = CaptureRules.of("t", CaptureOptions.of(CaptureMode.LOG));
    TeamLiquibase liquibase =
        new TeamLiquibase(
            db,
            db.installer()
                .grantingPurgeTo(users)
                .generate(rules)
                .write(folder, ChangelogFormat.SQL));
    liquibase.update();
    Copy copy = db.copy().through(reader.database()).pulled();
    db.run("DELETE FROM t");
    assertThat(copy.pull()).containsExactly("delete t 1");
    Background.until(() -> purge(db, reader, "t") > 0);

    db.installer().grantingTo(users).generate(rules).write(folder, ChangelogFormat.SQL);
    liquibase.update();
    db.insert("t", 2);

    assertThatThrownBy(() -> purge(db, reader, "t"))
        .hasMessageContaining("--grant-purge")
        .hasMessageContaining("deltamark generate");
    assertThat(copy.pull()).containsExactly("upsert t 2");
  }

  @Test
  default void aReaderIsNeverAdvisedToTakeTheOwnersRights(TestDatabase db) {
    db.create("t", "u");
    TestDatabase.User reader = db.newUser();
    db.installer().grantingTo(List.of(reader.name())).install("t");
    db.run("GRANT SELECT ON u TO " + reader.name());

    List<Finding> findings =
        Installer.of(reader.database()).check(CaptureRules.of(db.schema() + ".*"));

    assertThat(findings).noneMatch(finding -> finding.fix().contains("GRANT "));
    assertThat(findings)
        .filteredOn(Finding::isProblem)
        .singleElement()
        .asString()
        .startsWith(db.table("u").toString())
        .contains("Have the owner run `deltamark install --grant-to");
  }

  @Test
  default void aPlanIsRefusedIfItWouldNowDoWhatWasNotShown(TestDatabase db) {
    db.create("t1");
    Plan install = db.installer().planInstall(CaptureRules.of("t*"));
    db.create("t2");
    String before = db.definitions();

    assertThatThrownBy(install::apply)
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining(db.table("t2").toString());
    assertThat(db.definitions()).isEqualTo(before);

    Plan both = db.installer().planInstall(CaptureRules.of("t*"));
    db.installer().install("t1");
    Plan uninstall = db.installer().planUninstall(TableSelector.all());
    db.fill("t2", 100);
    both.apply();

    assertThatThrownBy(uninstall::apply).hasMessageContaining(db.table("t2").toString());
    assertThat(db.extractor().status().tables()).hasSize(2);
  }

  private static String registry(TestDatabase db) {
    try (Session session = Session.open(db.database())) {
      return Registry.locate(session, TableSelector.all()).table().text();
    }
  }

  private static long purge(TestDatabase db, TestDatabase.User user, String table) {
    return Extractor.of(user.database())
        .purge(TableSelector.of(db.schema() + "." + table), Duration.ZERO, true)
        .get(0)
        .rows();
  }
}
