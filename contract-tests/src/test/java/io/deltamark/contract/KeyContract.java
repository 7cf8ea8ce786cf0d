package io.deltamark.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.deltamark.core.CaptureMode;
import io.deltamark.core.CaptureOptions;
import io.deltamark.core.CaptureRules;
import io.deltamark.core.RefusedException;
import io.deltamark.core.TableName;
import io.deltamark.core.TableSelector;
import io.deltamark.core.internal.Dialect;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Keys and names of every kind. */
public interface KeyContract extends Contract {
  @Triggered
  default void aChangeToPartOfACompositeKeyIsADeleteAndAnUpsert(CaptureMode mode, TestDatabase db) {
    db.run(
        "CREATE TABLE k (a INT, b VARCHAR(10), PRIMARY KEY (b, a))",
        "INSERT INTO k VALUES (1, 'x')",
        "INSERT INTO k VALUES (2, 'x')");
    db.install("k", mode);
    Copy copy = db.copy().pulled();

    db.run("UPDATE k SET b = 'y' WHERE a = 1");

    assertThat(copy.pull()).containsExactly("delete k x,1", "upsert k y,1");
  }

  @Triggered
  default void aKeyThatIsEqualOnlyByTheDatabasesRulesIsAnotherKey(
      CaptureMode mode, TestDatabase db) {
    Optional<Flavor.EqualKeys> found = db.flavor().equalKeys();
    assumeTrue(found.isPresent(), "This database compares keys by their bytes");
    Flavor.EqualKeys keys = found.orElseThrow();
    db.run(
        "CREATE TABLE k (id " + keys.type() + " PRIMARY KEY)",
        "INSERT INTO k VALUES ('" + keys.first() + "')");
    db.install("k", mode);
    Copy copy = db.copy().pulled();

    db.run("UPDATE k SET id = '" + keys.second() + "'");
    assertThat(copy.pull())
        .containsExactly("delete k " + keys.first(), "upsert k " + keys.second());

    db.run("DELETE FROM k", "INSERT INTO k (id) VALUES ('" + keys.first() + "')");
    copy.assertGoesOn("k");
  }

  @Lossless
  default void aNotNullUniqueKeyServesWhereThereIsNoPrimaryKey(CaptureMode mode, TestDatabase db) {
    db.run("CREATE TABLE u (maybe INT UNIQUE, id INT NOT NULL UNIQUE, v VARCHAR(100))");
    db.insert("u", 1);
    db.install("u", mode);
    Copy copy = db.copy().pulled();

    db.run("UPDATE u SET id = 2");

    assertThat(copy.pull()).containsExactly("delete u 1", "upsert u 2");
  }

  @Test
  default void aTableWithNoKeyIsRefusedByNameBeforeAnythingChanges(TestDatabase db) {
    db.create("t");
    db.run("CREATE TABLE keyless (maybe INT UNIQUE)");
    String before = db.definitions();

    assertThatThrownBy(() -> db.installer().install("t, keyless"))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining(db.table("keyless").toString())
        .hasMessageContaining("no primary key");
    assertThat(db.definitions()).isEqualTo(before);
  }

  @Lossless
  default void aDeclaredKeyIsUsed(CaptureMode mode, TestDatabase db) {
    db.run("CREATE TABLE d (id INT NOT NULL, v VARCHAR(100))");
    db.insert("d", 1, 2);
    db.install("d", CaptureOptions.of(mode).withKey(List.of("ID")));
    Copy copy = db.copy().pulled();

    db.run("DELETE FROM d WHERE id = 1", "UPDATE d SET v = 'new'");

    assertThat(copy.pull()).containsExactly("delete d 1", "upsert d 2");
  }

  @Lossless
  default void similarAndLongNamesDoNotCollide(CaptureMode mode, TestDatabase db) {
    int longest = db.flavor().longestName();
    List<String> names =
        List.of(
            "cart",
            "crate",
            "x".repeat(longest - 1) + "a",
            "x".repeat(longest - 1) + "b",
            "é".repeat(Math.min(longest / 2, 31)) + "c");
    assertCapturesTables(db, mode, names, "id", "v");
  }

  @Lossless
  default void awkwardNamesStayNames(CaptureMode mode, TestDatabase db) {
    assertCapturesTables(
        db, mode, List.of("Order", "order", "it's; -- a $$ <b>&%s ?"), "Select a;b'?", "x y\\z");
  }

  private static void assertCapturesTables(
      TestDatabase db, CaptureMode mode, List<String> names, String key, String other) {
    Dialect dialect = db.dialect();
    String schema = dialect.foldCase(db.schema());
    List<TableName> tables = names.stream().map(name -> new TableName(schema, name)).toList();
    String id = dialect.identifier(key).text();
    String value = dialect.identifier(other).text();
    tables.forEach(
        table ->
            db.run(
                "CREATE TABLE %s (%s INT PRIMARY KEY, %s INT)"
                    .formatted(dialect.table(table).text(), id, value)));
    String before = db.definitions();
    db.installer()
        .install(CaptureRules.none().and(TableSelector.of(tables), CaptureOptions.of(mode)));
    Copy copy = db.copy().pulled();

    Map<String, List<String>> writes = new LinkedHashMap<>();
    writes.put("INSERT INTO {} (" + id + ") VALUES (1)", List.of("upsert %s 1"));
    writes.put(
        "UPDATE {} SET " + id + " = 2, " + value + " = 2", List.of("delete %s 1", "upsert %s 2"));
    writes.put("DELETE FROM {}", List.of("delete %s 2"));
    writes.forEach(
        (write, changes) -> {
          tables.forEach(table -> db.run(write.replace("{}", dialect.table(table).text())));
          assertThat(copy.pull())
              .containsExactlyInAnyOrderElementsOf(
                  names.stream()
                      .flatMap(name -> changes.stream().map(change -> change.replace("%s", name)))
                      .toList());
        });

    db.installer().uninstall(TableSelector.all());
    assertThat(db.definitions()).isEqualTo(before);
  }
}
