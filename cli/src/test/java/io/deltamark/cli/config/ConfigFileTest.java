package io.deltamark.cli.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.deltamark.cli.config.parsing.YamlReader;
import io.deltamark.core.CaptureMode;
import io.deltamark.core.CaptureOptions;
import io.deltamark.core.PartitionDropPolicy;
import io.deltamark.core.RefusedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigFileTest {
  private static final String EVERYTHING =
      """
      version: 1
      url: postgresql://${HOST}/shop
      grant-to: [etl, audit]
      defaults:
        skip-unchanged: true
      tables:
        - sales.*
        - name: orders
          mode: log
          skip-unchanged: false
          follow-cascades: true
          on-partition-drop: ignore
          children:
            - name: lines
              parent-columns: order_id
        - name: posts
          key:
            site: varchar(10)
            id: numeric(10, 0)
          index: false
          column: updated_at
          column-zone: europe/paris
          deleted-when: state = 'gone'
          exclude-columns: body, draft
      pull:
        state: shop.state
        interval: ${INTERVAL:-250ms}
      """;

  @TempDir Path folder;
  private final Map<String, String> environment = new HashMap<>(Map.of("HOST", "127.0.0.1"));

  private Settings load(String text) throws IOException {
    Files.writeString(folder.resolve("deltamark.yaml"), text);
    Settings settings = withFlags(Map.of());
    settings.config();
    return settings;
  }

  private Settings withFlags(Map<String, List<String>> flags) {
    return new Settings(flags, environment, folder);
  }

  private static List<CaptureOptions> options(Settings settings) {
    return new ChosenTables(settings)
        .rules().rules().stream().map(rule -> rule.options().over(null)).toList();
  }

  static Stream<String> spellings() {
    return Stream.of(
        EVERYTHING,
        "\uFEFF" + EVERYTHING.replace("\n", "\r\n"),
        EVERYTHING.replace("\n", " \t\n"),
        "---\n" + EVERYTHING.strip(),
        EVERYTHING
            .replace("mode: log", "MODE: Log")
            .replace("skip-unchanged: true", "Skip_Unchanged: YES")
            .replace("column-zone", "columnZone"));
  }

  @ParameterizedTest
  @MethodSource("spellings")
  void everyOptionIsReadHoweverTheFileIsSaved(String text) throws IOException {
    Settings settings = load(text);
    assertThat(options(settings))
        .containsExactly(
            CaptureOptions.of(CaptureMode.STAMP).withSkipUnchanged(true),
            CaptureOptions.of(CaptureMode.LOG)
                .withFollowCascades(true)
                .withOnPartitionDrop(PartitionDropPolicy.IGNORE),
            CaptureOptions.of(CaptureMode.PARENT)
                .withParent("orders", List.of("order_id"))
                .withSkipUnchanged(true),
            CaptureOptions.of(CaptureMode.CLOCK)
                .withSkipUnchanged(true)
                .withKey(List.of("site", "id"))
                .withIndex(false)
                .withColumn("updated_at")
                .withColumnZone(ZoneId.of("Europe/Paris"))
                .withDeletedWhen("state = 'gone'")
                .withExcludedColumns(List.of("body", "draft")));
    assertThat(settings.get(SettingCatalog.URL).orElseThrow())
        .hasToString("jdbc:postgresql://127.0.0.1/shop");
    assertThat(settings.get(SettingCatalog.GRANT_TO)).contains(List.of("etl", "audit"));
    assertThat(settings.get(SettingCatalog.INTERVAL)).contains(Duration.ofMillis(250));
  }

  @Test
  void aFlagBeatsTheEnvironmentWhichBeatsTheFile() throws IOException {
    Settings settings = load("pull:\n  consumer: file\n  resync: true");
    assertThat(settings.get(SettingCatalog.CONSUMER)).contains("file");
    environment.put("DELTAMARK_CONSUMER", "variable");
    assertThat(settings.get(SettingCatalog.CONSUMER)).contains("variable");
    assertThat(withFlags(Map.of("--consumer", List.of("flag"))).get(SettingCatalog.CONSUMER))
        .contains("flag");
    assertThat(settings.isOn(SettingCatalog.RESYNC)).isTrue();
    assertThat(withFlags(Map.of("--resync", List.of("false"))).isOn(SettingCatalog.RESYNC))
        .isFalse();
  }

  @Test
  void aModeFlagDropsWhatBelongsToTheFilesMode() throws IOException {
    load("tables:\n- {name: a, column: at}\n- {name: b, parent: a}");
    assertThat(options(withFlags(Map.of("--mode", List.of("log")))))
        .containsOnly(CaptureOptions.of(CaptureMode.LOG));
  }

  @Test
  void pathsInTheFileStartAtItsFolder() throws IOException {
    Files.writeString(
        Files.createDirectory(folder.resolve("etc")).resolve("d.yaml"), "pull: {state: s}");
    Settings settings = withFlags(Map.of("--config", List.of("etc/d.yaml")));
    assertThat(settings.get(SettingCatalog.STATE)).contains(folder.resolve("etc/s"));
    assertThat(
            withFlags(Map.of("--config", List.of("etc/d.yaml"), "--state", List.of("s")))
                .get(SettingCatalog.STATE))
        .contains(folder.resolve("s"));
  }

  @Test
  void textStaysText() throws IOException {
    environment.put("SECRET", " a: ${HOST}\n#$1\\ ");
    Settings settings = load("password: ${SECRET}\nuser: 010\nhome-schema: $${no}$ # ${UNSET}");
    assertThat(settings.get(SettingCatalog.PASSWORD)).contains(" a: ${HOST}\n#$1\\ ");
    assertThat(settings.get(SettingCatalog.USER)).contains("010");
    assertThat(settings.get(SettingCatalog.HOME_SCHEMA)).contains("${no}$");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      version: 1~tabels: [a]                        | 2 | 'tabels' is an unknown key. Did you mean tables?
      tables:~- name: a~  mdoe: log                 | 3 | Did you mean mode?
      pull:~  colour: red                           | 2 | The keys here are state, consumer
      ~~user: ${NOBODY}                             | 3 | the variable NOBODY is not set
      user: ${not closed                            | 1 | a variable is malformed
      user: a~USER: b                               | 2 | 'user' is given twice
      future: x~version: 2                          | 2 | version 2 is unknown
      tables:~- mode: log                           | 2 | this table has no name
      tables:~- name: a~  mode: fast                | 3 | 'fast' is unknown
      tables:~- name: a~  index: maybe              | 3 | neither true nor false
      tables:~- name: a~  column-zone: Mars         | 3 | not a time zone
      tables:~- name: a~  parent: b~  mode: log     | 4 | in parent mode
      tables:~- name: a b                           | 2 | is unexpected
      tables:~- *.*                                 | 2 | in quotes
      tables:~\t- a                                 | 2 | indented with a tab
      user: "open~url: x                            | 1 | not valid YAML
      user: [a, b]                                  | 1 | a single value is expected
      user:                                         | 1 | the value is empty
      purge:~  older-than: 7                        | 2 | not a length of time
      user: a~---~user: b                           | 2 | a second document
      user: !!java.io.File a                        | 1 | tags are not supported
      user: [[[[[[[[[[[[[[[[[[[[a]]]]]]]]]]]]]]]]]]]] | 1 | more than 16 levels
      """)
  void aMistakeIsRefusedWithItsLine(String text, int line, String words) {
    assertThatThrownBy(() -> load(text.replace('~', '\n')))
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll("deltamark.yaml, line " + line + ": ", words);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "password:hunter2",
        "{password:hunter2}",
        "password: *hunter2",
        "password: !hunter2!x y",
        "password: \"\\Uhunter22\"",
        "password: hunter2: x",
        "password: ${hunter2",
        "url: nothing://ada:hunter2@x",
        "hunter2"
      })
  void noErrorQuotesAPassword(String text) {
    Throwable error = catchThrowable(() -> load(text));
    assertThat(error).isInstanceOf(RefusedException.class);
    for (; error != null; error = error.getCause()) {
      assertThat(error.getMessage()).doesNotContain("hunter2");
    }
  }

  @Test
  void aFileOrLineThatIsTooLargeIsRefused() {
    assertThatThrownBy(() -> load("#\n".repeat(YamlReader.MAX_BYTES)))
        .hasMessageContaining("larger than");
    assertThatThrownBy(() -> load("user: " + "x".repeat(YamlReader.MAX_LINE_LENGTH)))
        .hasMessageContaining("line 1: the line is longer than");
  }

  @Test
  void damagedFilesAreReadOrRefusedButNeverCrash() throws IOException {
    Random random = new Random(1);
    String noise = "\n\t :-#&*!|>'\"%@`[]{},?$\\\0\u0085\u2028";
    int refused = 0;
    for (int round = 0; round < 600; round++) {
      StringBuilder text =
          new StringBuilder(EVERYTHING.substring(0, 5 + random.nextInt(EVERYTHING.length() - 5)));
      for (int edits = random.nextInt(4); edits > 0; edits--) {
        text.setCharAt(random.nextInt(text.length()), noise.charAt(random.nextInt(noise.length())));
      }
      try {
        load(text.toString());
      } catch (RefusedException e) {
        refused++;
      }
    }
    assertThat(refused).isBetween(1, 599);
  }
}
