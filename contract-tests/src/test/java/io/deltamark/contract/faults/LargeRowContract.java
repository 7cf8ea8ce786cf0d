package io.deltamark.contract.faults;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.deltamark.contract.Contract;
import io.deltamark.contract.ServedDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A row may take an eighth of the heap, which is 96 MB here. */
public interface LargeRowContract extends Contract {
  @Test
  default void aRowOfAnEighthOfTheHeapIsCopiedAndALargerOneNamesItsTable(
      ServedDatabase db, @TempDir Path folder) {
    ServedDatabase target = (ServedDatabase) db.closeLater(open());
    String text = db.flavor().longText();
    db.run(
        "CREATE TABLE t (id INT PRIMARY KEY, v " + text + ")",
        "INSERT INTO t SELECT n, REPEAT('x', 12000000) FROM " + db.flavor().series(3));
    Map<String, String> urls = Map.of("DELTAMARK_URL", db.url(), "DELTAMARK_TARGET", target.url());

    for (String arguments : List.of("pull --out out --format parquet", "sync --verify")) {
      Command command =
          db.closeLater(Command.start(folder, urls, arguments + " --tables t --mode full"));
      assertThat(command.exitCode()).as(command.messages()).isZero();
    }

    db.run(
        "CREATE TABLE u (id INT PRIMARY KEY, "
            + IntStream.range(0, 9).mapToObj(i -> "v" + i + " " + text).collect(joining(", "))
            + ")",
        "INSERT INTO u SELECT id" + ", v".repeat(9) + " FROM t WHERE id = 1");
    Command tooLarge = db.closeLater(Command.start(folder, urls, "sync --tables u --mode full"));
    assertThat(tooLarge.exitCode()).isEqualTo(4);
    assertThat(tooLarge.messages()).contains(db.table("u") + ": out of memory");
  }
}
