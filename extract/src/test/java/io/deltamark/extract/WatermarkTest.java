package io.deltamark.extract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.deltamark.core.RefusedException;
import io.deltamark.core.TableName;
import io.deltamark.extract.internal.Mark;
import io.deltamark.extract.internal.TableShape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WatermarkTest {
  private static final Watermark WATERMARK =
      Watermark.of(
          Map.of(
              new TableName("sales", "größe \"x\""),
              new Mark(
                  "source",
                  "installation",
                  3,
                  "10:20:12,15",
                  1_767_605_400_000L,
                  0,
                  "warehouse",
                  7,
                  new TableShape(
                      "storage",
                      "triggers",
                      "",
                      Map.of("id", "1:23"),
                      Map.of("16400", "a"),
                      Map.of()))));

  @Test
  void itsTextIsSafeInAShellAndComesBackWhole() {
    assertThat(WATERMARK.toString()).matches("dm1\\.[\\w-]+");
    assertThat(Watermark.parse(WATERMARK + "\r\n")).isEqualTo(WATERMARK);
  }

  @Property(seed = "1", tries = 2_000)
  void aDamagedOneNeverPassesForAnother(
      @ForAll @IntRange(max = 999) int place,
      @ForAll @CharRange(from = '!', to = '~') char noise,
      @ForAll boolean cut) {
    String text = WATERMARK.toString();
    int at = place % text.length();
    String damaged = text.substring(0, at) + noise + (cut ? "" : text.substring(at + 1));
    try {
      assertThat(Watermark.parse(damaged)).isEqualTo(WATERMARK);
    } catch (RefusedException e) {
      assertThat(e.getMessage()).startsWith("watermark: ");
    }
  }

  @Test
  void oneOfALaterFormatAsksForAnUpgrade() {
    assertThatThrownBy(() -> Watermark.parse("dm2.abc")).hasMessageContaining("Upgrade");
  }

  @Test
  void aStateFileThatAnEditorSavedStillOpens(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("state"), "\ufeff" + WATERMARK + " \r\n\r\n");
    try (StateFile state = StateFile.open(file)) {
      assertThat(state.read()).isEqualTo(WATERMARK);
    }
  }
}
