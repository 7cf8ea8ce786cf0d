package io.deltamark.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.deltamark.capture.Installer;
import io.deltamark.capture.Plan;
import io.deltamark.core.CaptureMode;
import io.deltamark.core.CaptureOptions;
import io.deltamark.core.CaptureRules;
import io.deltamark.core.Finding;
import io.deltamark.core.RefusedException;
import io.deltamark.core.TableSelector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Install and uninstall do not harm the application. */
public interface InstallContract extends Contract {
  @ParameterizedTest(name = "{0}")
  @EnumSource(names = {"STAMP", "LOG", "CLOCK", "FULL"})
  default void uninstallLeavesNothing(CaptureMode mode, TestDatabase db) {
    db.create("t", "u");
    db.insert("t", 1);
    TestDatabase.User reader = db.newUser();
    String before = db.definitions();
    db.installer()
        .grantingTo(List.of(reader.name()))
        .install(CaptureRules.of("t, u", CaptureOptions.of(mode)));
    db.copy().named("consumer").pull();
    assertThat(db.definitions()).isNotEqualTo(before);

    db.installer().uninstall(TableSelector.all());

    assertThat(db.definitions()).isEqualTo(before);
    assertThat(db.owner().column("SELECT v FROM t")).containsExactly("v1");
  }

  @Lossless
  default void uninstallingOneTableLeavesTheOthersCaptured(CaptureMode mode, TestDatabase db) {
    db.create("t", "u");
    db.install("t, u", mode);
    Copy copy = db.copy().pulled();

    db.installer().uninstall(TableSelector.of("u"));
    db.insert("t", 1);
    db.insert("u", 1);

    assertThat(copy.refusal()).hasMessageContaining(db.table("u").toString());
    assertThat(copy.resync()).containsExactly("upsert t 1");
    assertThat(copy.pull()).isEmpty();
  }

  @Triggered
  default void installingTwiceChangesNothing(CaptureMode mode, TestDatabase db) {
    Copy copy = db.captured(mode, 1);
    String before = db.definitions();

    assertThat(db.install("t", mode))
        .extracting(Plan.Step::action)
        .containsExactly(Plan.Action.NONE);
    assertThat(db.installer().planInstall(CaptureRules.of("t")).isEmpty()).isTrue();

    assertThat(db.definitions()).isEqualTo(before);
    assertThat(copy.pull()).isEmpty();
  }

  @Lossless
  default void aDryRunChangesNothingAndItsScriptInstalls(
      CaptureMode mode, TestDatabase db, @TempDir Path folder) throws IOException {
    db.create("t");
    String before = db.definitions();
    Plan plan = db.installer().planInstall(CaptureRules.of("t", CaptureOptions.of(mode)));
    assertThat(plan.steps().get(0).notes()).isNotEmpty();
    assertThat(db.definitions()).isEqualTo(before);

    db.runScript(Files.writeString(folder.resolve("install.sql"), plan.sql()));

    Copy copy = db.copy().pulled();
    db.insert("t", 1);
    assertThat(copy.pull()).containsExactly("upsert t 1");
  }

  @Test
  default void aGlobNeverMatchesDeltamarksOwnTables(TestDatabase db) {
    db.create("t");
    db.installer().install(db.schema() + ".*");

    assertThat(db.installer().install(db.schema() + ".*"))
        .extracting(Plan.Step::table)
        .containsExactly(db.table("t"));
  }

  @Test
  default void anUnknownTableIsRefusedByName(TestDatabase db) {
    db.create("t");
    String before = db.definitions();

    assertThatThrownBy(() -> db.installer().install("t, nosuch"))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("nosuch");
    assertThat(db.definitions()).isEqualTo(before);
  }

  @Triggered
  default void theApplicationNeedsNoNewGrant(CaptureMode mode, TestDatabase db) {
    db.create("t");
    TestDatabase.User application = db.newUser();
    db.run("GRANT SELECT, INSERT, UPDATE, DELETE ON t TO " + application.name());
    db.install("t", mode);
    Copy copy = db.copy().pulled();
    String table = db.schema() + ".t";

    db.client(application.database())
        .run(
            "INSERT INTO " + table + " (id) VALUES (1)",
            "UPDATE " + table + " SET id = 2",
            "DELETE FROM " + table);

    assertThat(copy.pull()).containsExactlyInAnyOrder("delete t 1", "delete t 2");
  }

  @Triggered
  default void aReaderCanPullAndCannotWrite(CaptureMode mode, TestDatabase db) {
    db.create("t");
    db.insert("t", 1);
    TestDatabase.User reader = db.newUser();
    db.installer()
        .grantingTo(List.of(reader.name()))
        .install(CaptureRules.of("t", CaptureOptions.of(mode)));
    Copy copy = db.copy().through(reader.database()).named("reader").pulled();

    db.run("UPDATE t SET id = 2");

    assertThat(copy.pull()).containsExactly("delete t 1", "upsert t 2");
    assertThat(Installer.of(reader.database()).check(CaptureRules.none()))
        .noneMatch(Finding::isProblem);
    assertThatThrownBy(() -> db.client(reader.database()).run("DELETE FROM " + db.schema() + ".t"))
        .hasCauseInstanceOf(SQLException.class);
  }

  @Lossless
  default void theApplicationsOwnTriggerIsHonouredAndSurvives(CaptureMode mode, TestDatabase db) {
    db.create("t");
    db.run(db.flavor().upperCaseTrigger());
    db.install("t", mode);
    Copy copy = db.copy().pulled();

    db.insert("t", 1);
    assertThat(copy.pulled().replay().rows("t")).containsExactly(Map.of("id", "1", "v", "V1"));

    db.installer().uninstall(TableSelector.all());
    db.insert("t", 2);
    assertThat(db.owner().column("SELECT v FROM t ORDER BY id")).containsExactly("V1", "V2");
  }

  @Lossless
  default void installWaitsOutAnOpenWriterWithoutQueuingTheOthers(
      CaptureMode mode, TestDatabase db) {
    db.create("t");
    Client slow =
        db.client().begin().run("INSERT INTO t (id, v) VALUES (1, 'open across install')");
    Background<Object> install = Background.run(() -> db.install("t", mode));
    Background.until(() -> db.hasWaitingSession() || install.isDone());

    Background.run(() -> db.insert("t", 2, 3)).join();
    assertThat(install.isDone()).isFalse();
    slow.commit();
    install.join();

    db.copy().pulled().assertMatches("t");
  }

  @Test
  default void checkBeforeInstallNamesTheServerAndKeylessTables(TestDatabase db) {
    db.create("t");
    db.run("CREATE TABLE keyless (id INT)");

    List<Finding> findings = db.installer().check(CaptureRules.of("t, keyless"));

    assertThat(findings).anyMatch(finding -> finding.object().equals("server"));
    assertThat(findings)
        .filteredOn(Finding::isProblem)
        .singleElement()
        .satisfies(
            finding -> assertThat(finding.object()).isEqualTo(db.table("keyless").toString()))
        .satisfies(finding -> assertThat(finding.fix()).contains("--mode full"));
  }

  @Test
  default void checkGivesEachMissingPrivilegeAsItsGrant(TestDatabase db) {
    db.create("t");
    TestDatabase.User user = db.newUser();
    db.run("GRANT SELECT ON t TO " + user.name());
    Installer installer = Installer.of(user.database());
    CaptureRules rules = CaptureRules.of(db.schema() + ".t");

    assertThat(installer.check(rules))
        .filteredOn(Finding::isProblem)
        .isNotEmpty()
        .allMatch(finding -> finding.fix().matches(".*(GRANT|install --grant-to) .*"));
    assertThatThrownBy(() -> installer.install(rules))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("GRANT ");
  }
}
