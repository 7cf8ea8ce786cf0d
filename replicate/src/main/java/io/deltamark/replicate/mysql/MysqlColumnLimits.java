package io.deltamark.replicate.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.deltamark.core.Column;
import io.deltamark.core.ColumnType;
import io.deltamark.core.mysql.MysqlTypes;
import io.deltamark.replicate.internal.engine.TypeRules;
import io.deltamark.replicate.internal.value.CanonicalValues;
import io.deltamark.replicate.internal.value.UnrepresentableValueException;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the types of MariaDB and MySQL cannot hold. Some of it the server would round or pad even in
 * strict mode.
 */
final class MysqlColumnLimits {
  private static final Map<String, Integer> INTEGER_BITS =
      Map.of("tinyint", 8, "smallint", 16, "mediumint", 24, "int", 32, "bigint", 64);
  private static final Map<String, Integer> MOST_BYTES =
      Map.of(
          "tinytext",
          255,
          "tinyblob",
          255,
          "text",
          65_535,
          "blob",
          65_535,
          "mediumtext",
          16_777_215,
          "mediumblob",
          16_777_215);
  private static final Pattern SIZES = Pattern.compile("\\w+\\((\\d+)(?:,(\\d+))?\\)");

  private final Column column;
  private final String declared;
  private final String base;

  private MysqlColumnLimits(Column column) {
    this.column = column;
    this.declared = column.declaredType();
    this.base = MysqlTypes.baseName(declared);
  }

  static TypeRules.Limit of(Column column) {
    MysqlColumnLimits limits = new MysqlColumnLimits(column);
    return switch (column.type().kind()) {
      case INTEGER, DECIMAL, FLOAT -> limits.numbers();
      case TEXT -> limits.text();
      case BINARY -> limits::binary;
      case DATE, TIMESTAMP, TIMESTAMP_TZ -> limits::date;
      default -> TypeRules.Limit.NONE;
    };
  }

  private TypeRules.Limit numbers() {
    Matcher sizes = SIZES.matcher(declared);
    boolean sized = sizes.lookingAt();
    boolean unsigned = declared.contains(" unsigned") || base.equals("bit");
    int bits =
        base.equals("bit") && sized
            ? Integer.parseInt(sizes.group(1))
            : INTEGER_BITS.getOrDefault(base, 0);
    int scale =
        column.type().kind() == ColumnType.Kind.FLOAT && sized && sizes.group(2) != null
            ? Integer.parseInt(sizes.group(2))
            : Integer.MAX_VALUE;
    return value -> {
      UnrepresentableValueException.rejectIf(
          CanonicalValues.isNonFinite(value), "it is not a finite number");
      BigDecimal number = new BigDecimal(value);
      UnrepresentableValueException.rejectIf(unsigned && number.signum() < 0, "it is negative");
      UnrepresentableValueException.rejectIf(
          bits > 0 && number.toBigInteger().bitLength() > (unsigned ? bits : bits - 1),
          "it is out of range");
      UnrepresentableValueException.rejectIf(
          base.equals("year")
              && number.signum() != 0
              && (number.intValue() < 1901 || number.intValue() > 2155),
          "it is out of range");
      UnrepresentableValueException.rejectIf(
          number.scale() > scale && number.stripTrailingZeros().scale() > scale,
          "it would be rounded");
    };
  }

  private TypeRules.Limit text() {
    String characterSet = declared.replaceFirst("(?s).* CHARACTER SET (\\w+) .*", "$1");
    CharsetEncoder latin1 = Charset.forName("windows-1252").newEncoder();
    IntPredicate held =
        switch (characterSet) {
          case "utf8", "utf8mb3", "ucs2" -> Character::isBmpCodePoint;
          case "ascii" -> c -> c < 0x80;
          // It also has the five codes that Windows leaves undefined.
          case "latin1" ->
              c ->
                  c == 0x81
                      || c == 0x8d
                      || c == 0x8f
                      || c == 0x90
                      || c == 0x9d
                      || (Character.isBmpCodePoint(c) && latin1.canEncode((char) c));
          default -> c -> true;
        };
    int mostBytes =
        characterSet.startsWith("utf8")
            ? MOST_BYTES.getOrDefault(base, Integer.MAX_VALUE)
            : Integer.MAX_VALUE;
    boolean anyCharacter = characterSet.equals("utf8mb4");
    return value -> {
      UnrepresentableValueException.rejectIf(
          !anyCharacter && !value.codePoints().allMatch(held),
          "its character set lacks one of the characters");
      UnrepresentableValueException.rejectIf(
          value.length() > mostBytes / 3
              && mostBytes != Integer.MAX_VALUE
              && value.getBytes(UTF_8).length > mostBytes,
          "it is too long");
      // The server would take another letter case, or a number, for a label.
      UnrepresentableValueException.rejectIf(
          base.equals("enum")
              && !value.contains("\\")
              && !declared.contains("'" + value.replace("'", "''") + "'")
              && value.chars().allMatch(c -> c >= ' ' && c <= '~'),
          "it is none of the labels");
    };
  }

  private void binary(String value) {
    UnrepresentableValueException.rejectIf(
        value.length() > MOST_BYTES.getOrDefault(base, Integer.MAX_VALUE), "it is too long");
    UnrepresentableValueException.rejectIf(
        base.equals("binary") && value.length() < column.type().precision(), "it would be padded");
  }

  private void date(String value) {
    UnrepresentableValueException.rejectIf(
        value.length() < 5 || value.charAt(4) != '-' || value.startsWith("-"),
        "it is outside the years 0 to 9999");
    UnrepresentableValueException.rejectIf(
        base.equals("timestamp")
            && !value.startsWith("0000-00-00")
            && value.compareTo("1970-01-01T00:00:01") < 0,
        "it is before 1970");
  }
}
