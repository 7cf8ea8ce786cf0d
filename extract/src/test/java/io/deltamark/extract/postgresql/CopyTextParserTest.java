package io.deltamark.extract.postgresql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.deltamark.core.Column;
import io.deltamark.core.ColumnType;
import io.deltamark.core.ColumnType.Kind;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Lines are written here as the server writes them; the JDK says what the canonical forms are. */
class CopyTextParserTest {
  /**
   * A value as the server prints it, before COPY's escapes, and as {@link Row#text} must give it.
   */
  record Field(Kind kind, String printed, String canonical) {}

  @Property(seed = "1", tries = 1_000)
  void everyLineGivesItsValuesBack(@ForAll("lines") List<Field> fields) {
    CopyTextParser text =
        new CopyTextParser(
            fields.stream()
                .map(f -> new Column("c", ColumnType.of(f.kind()), "", true, ""))
                .toList());
    String line = fields.stream().map(CopyTextParserTest::escaped).collect(joining("\t", "", "\n"));

    // The second time shows that nothing is left over from the first.
    for (int time = 0; time < 2; time++) {
      text.parse(line.getBytes(UTF_8));
      assertThat(IntStream.range(0, fields.size()).mapToObj(text.row()::text).toList())
          .isEqualTo(fields.stream().map(Field::canonical).toList());
    }
  }

  @Provide
  Arbitrary<List<Field>> lines() {
    Arbitrary<String> texts =
        Arbitraries.oneOf(
                Arbitraries.strings().ofMaxLength(5),
                Arbitraries.strings().ascii().ofMaxLength(20),
                Arbitraries.of(
                    "\\", "\\N", "N", "\t", "\n", "\r", "\b", "\f", "\u000b", "\\.", "😀"))
            .list()
            .ofMaxSize(3)
            .map(parts -> String.join("", parts));
    Arbitrary<LocalDate> dates =
        Combinators.combine(
                Arbitraries.oneOf(
                    Arbitraries.integers().between(1, 9_999),
                    Arbitraries.integers().between(-4_712, 294_276)),
                Arbitraries.integers().between(1, 365))
            .as(LocalDate::ofYearDay);
    Arbitrary<LocalTime> times =
        Combinators.combine(
                Arbitraries.integers().between(0, 86_399),
                Arbitraries.of(0, 500_000, 123_456, 1, 999_999))
            .as((second, micro) -> LocalTime.ofSecondOfDay(second).withNano(micro * 1_000));
    return Arbitraries.oneOf(
            texts.map(text -> new Field(Kind.TEXT, text, text)),
            Arbitraries.longs().map(n -> new Field(Kind.INTEGER, n.toString(), n.toString())),
            Arbitraries.bytes()
                .array(byte[].class)
                .ofMaxSize(20)
                .map(
                    b ->
                        new Field(
                            Kind.BINARY,
                            "\\x" + HexFormat.of().formatHex(b),
                            Base64.getEncoder().encodeToString(b))),
            dates.map(date -> new Field(Kind.DATE, printed(date, ""), date.toString())),
            Combinators.combine(dates, times, Arbitraries.of(true, false))
                .as(CopyTextParserTest::timestamp),
            Combinators.combine(times, Arbitraries.of(0, 3_600, -43_200, 19_800, -3_723))
                .as(CopyTextParserTest::timeWithZone),
            Combinators.combine(
                    Arbitraries.of(Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMP_TZ),
                    Arbitraries.of("infinity", "-infinity"))
                .as((kind, text) -> new Field(kind, text, text)),
            Arbitraries.of(Kind.class).map(kind -> new Field(kind, null, null)))
        .list()
        .ofMinSize(1)
        .ofMaxSize(12);
  }

  private static Field timestamp(LocalDate date, LocalTime time, boolean zoned) {
    String clock = DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    return zoned
        ? new Field(Kind.TIMESTAMP_TZ, printed(date, " " + clock + "+00"), date + "T" + clock + "Z")
        : new Field(Kind.TIMESTAMP, printed(date, " " + clock), date + "T" + clock);
  }

  private static Field timeWithZone(LocalTime time, int offsetSeconds) {
    String clock = DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    String offset =
        DateTimeFormatter.ofPattern("xxxxx").format(ZoneOffset.ofTotalSeconds(offsetSeconds));
    return new Field(Kind.TIME_TZ, clock + offset.replaceAll(":00$", ""), clock + offset);
  }

  private static String printed(LocalDate date, String time) {
    int year = date.getYear();
    return String.format(
        Locale.ROOT,
        "%04d-%02d-%02d%s%s",
        year > 0 ? year : 1 - year,
        date.getMonthValue(),
        date.getDayOfMonth(),
        time,
        year > 0 ? "" : " BC");
  }

  private static String escaped(Field field) {
    if (field.printed() == null) {
      return "\\N";
    }
    return field
        .printed()
        .replace("\\", "\\\\")
        .replace("\b", "\\b")
        .replace("\f", "\\f")
        .replace("\n", "\\n")
        .replace("\r", "\\r")
        .replace("\t", "\\t")
        .replace("\u000b", "\\v");
  }
}
