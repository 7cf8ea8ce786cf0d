package io.deltamark.bench.pull.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.core.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;

/** Replays the pulls in a folder, keeping only the column of each row that updates change. */
public final class FolderReplay {
  private static final long ABSENT = -1;

  private final long[] revised;

  /** Replays every finished pull. No row may have an id above {@code greatestId}. */
  public FolderReplay(Path folder, int greatestId) throws IOException {
    this.revised = new long[greatestId + 1];
    Arrays.fill(revised, ABSENT);
    try (Stream<Path> pulls = Files.list(folder)) {
      for (Path pull : pulls.sorted().toList()) {
        Path manifest = pull.resolve("manifest.json");
        if (Files.exists(manifest)) {
          apply(manifest);
        }
      }
    }
  }

  private void apply(Path manifest) throws IOException {
    Map<String, Object> table =
        Json.object(Json.array(Json.parseObject(Files.readString(manifest)).get("tables")).get(0));
    if (Boolean.TRUE.equals(table.get("reset"))) {
      Arrays.fill(revised, ABSENT);
    }
    for (Object file : Json.array(table.get("files"))) {
      Path path = manifest.resolveSibling(Json.text(Json.object(file).get("path")));
      try (Stream<String> lines = Files.lines(path, ISO_8859_1)) {
        lines.forEach(
            line ->
                revised[ExpectedRows.id(line)] =
                    line.startsWith("{\"op\":\"delete\"") ? ABSENT : ExpectedRows.revisedId(line));
      }
    }
  }

  /** Fails unless it holds exactly the table's rows. */
  public void requireEqualTo(Session session, ReferenceTable table) {
    int step = 500_000;
    for (int first = 0; first < revised.length; first += step) {
      session.forEach(
          Sql.of(
              "SELECT object_id, data_object_id FROM %s WHERE object_id >= %s AND object_id < %s",
              table.sql(), Sql.number(first), Sql.number((long) first + step)),
          row -> {
            int id = row.getInt(1);
            if (revised[id] != row.getLong(2)) {
              throw new IllegalStateException(
                  "The files lack row " + id + ", or it is out of date");
            }
            revised[id] = ABSENT;
          });
    }
    long extra = Arrays.stream(revised).filter(value -> value != ABSENT).count();
    if (extra > 0) {
      throw new IllegalStateException("The files hold " + extra + " rows that the source does not");
    }
  }
}
