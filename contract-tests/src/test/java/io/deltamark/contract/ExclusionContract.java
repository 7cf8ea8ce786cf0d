package io.deltamark.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.deltamark.core.CaptureMode;
import io.deltamark.core.CaptureOptions;
import io.deltamark.core.CaptureRules;
import io.deltamark.core.RefusedException;
import io.deltamark.core.internal.session.Session;
import io.deltamark.extract.PullRequest;
import io.deltamark.extract.StaleWatermarkException;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An excluded column never leaves, whatever it is called. */
public interface ExclusionContract extends Contract {
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  default void aRenamedColumnStaysOutOrItsTableStops(boolean atInstall, TestDatabase db) {
    db.run(
        "CREATE TABLE t (id INT PRIMARY KEY, card VARCHAR(20))",
        "INSERT INTO t VALUES (1, 'card-4111')");
    CaptureOptions hiding = CaptureOptions.of(CaptureMode.LOG).withExcludedColumns(List.of("card"));
    db.install("t", atInstall ? hiding : CaptureOptions.of(CaptureMode.LOG));
    UnaryOperator<PullRequest> habit =
        request -> atInstall ? request : request.withDeclared(CaptureRules.of("t", hiding));
    Copy copy = db.copy().always(habit).pulled();
    db.run("ALTER TABLE t RENAME COLUMN card TO pan", "INSERT INTO t VALUES (2, 'card-4222')");

    if (hasColumnIds(db)) {
      assertThat(copy.pull()).containsExactly("upsert t 2");
      assertThat(copy.output()).doesNotContain("card-");
      db.run("ALTER TABLE t ADD card INT", "UPDATE t SET id = id + 10");
      assertThat(copy.pulled().output()).contains("upsert").doesNotContain("card-");
      db.run("ALTER TABLE t DROP COLUMN card");
    } else {
      assertThatThrownBy(copy::resync)
          .isInstanceOf(StaleWatermarkException.class)
          .hasMessageContaining("excluded column");
    }
    assertThatThrownBy(db.copy().always(habit)::pull).hasMessageFindingMatch("(?i)card");
  }

  @Test
  default void aNameThatMatchesNoColumnOfAnyTableIsRefused(TestDatabase db) {
    db.create("t");
    db.run(
        "CREATE TABLE u (id INT PRIMARY KEY, email VARCHAR(20))",
        "INSERT INTO u VALUES (1, 'ada@example.com')");
    db.install("t, u", CaptureMode.LOG);
    Function<String, Copy> excluding =
        name ->
            db.copy()
                .always(
                    request ->
                        request.withDeclared(
                            CaptureRules.of(
                                "t, u",
                                CaptureOptions.of(CaptureMode.LOG)
                                    .withExcludedColumns(List.of(name)))));

    assertThatThrownBy(excluding.apply("emial")::pull)
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("emial");
    assertThat(excluding.apply("Email").pulled().output())
        .contains("upsert")
        .doesNotContain("ada@");
  }

  private static boolean hasColumnIds(TestDatabase db) {
    try (Session session = Session.open(db.database())) {
      return !session
          .dictionary()
          .describe(List.of(db.table("t")))
          .get(db.table("t"))
          .columns()
          .get(0)
          .id()
          .isEmpty();
    }
  }
}
