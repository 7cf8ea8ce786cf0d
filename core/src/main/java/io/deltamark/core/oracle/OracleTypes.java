package io.deltamark.core.oracle;

import static java.util.Objects.requireNonNullElse;

import io.deltamark.core.ColumnType;
import io.deltamark.core.ColumnType.Kind;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Spells Oracle's types as its DDL does, and maps them to logical ones. */
public final class OracleTypes {
  private static final Pattern SIZE = Pattern.compile("\\((\\d+|\\*)(?:,(-?\\d+))?(?: CHAR)?\\)");
  private static final int MOST_DIGITS = 38;

  private OracleTypes() {}

  /** A declared type without its sizes, such as {@code TIMESTAMP WITH TIME ZONE}. */
  public static String withoutSizes(String declared) {
    return SIZE.matcher(declared).replaceAll("");
  }

  /** The declared type of a row of {@code ALL_TAB_COLS}. */
  static String declared(ResultSet row) throws SQLException {
    String type = row.getString("data_type");
    String owner = row.getString("data_type_owner");
    if (owner != null) {
      return type.equals("XMLTYPE") ? type : owner + "." + type;
    }
    String precision = row.getString("data_precision");
    String scale = row.getString("data_scale");
    return switch (type) {
      case "NUMBER" ->
          scale == null
              ? type
              : normalize("NUMBER(" + requireNonNullElse(precision, "*") + "," + scale + ")");
      case "FLOAT" -> type + "(" + precision + ")";
      case "CHAR", "VARCHAR2" ->
          type
              + "("
              + row.getInt("char_length")
              + ("C".equals(row.getString("char_used")) ? " CHAR)" : ")");
      case "NCHAR", "NVARCHAR2" -> type + "(" + row.getInt("char_length") + ")";
      case "RAW" -> type + "(" + row.getInt("data_length") + ")";
      // The dictionary puts the precision of timestamps and intervals in the name.
      default -> type;
    };
  }

  /** A type as a person wrote it, in the spelling that {@link #declared} would give it. */
  static String normalize(String written) {
    String type =
        written
            .strip()
            .toUpperCase(Locale.ROOT)
            .replaceAll("\\s+", " ")
            .replaceAll(" ?([(,]) ?", "$1")
            .replaceAll("( BYTE)? ?\\)", ")")
            .replaceFirst("^(INTEGER|INT|SMALLINT|DECIMAL|NUMERIC)$", "NUMBER(*,0)")
            .replaceFirst("^(DECIMAL|NUMERIC)\\(", "NUMBER(")
            .replaceFirst("^NUMBER\\((\\d+),0\\)$", "NUMBER($1)")
            .replaceFirst("^NUMBER\\(\\*\\)$", "NUMBER")
            .replaceFirst("^VARCHAR\\(", "VARCHAR2(")
            .replaceFirst("^TIMESTAMP(?!\\()", "TIMESTAMP(6)");
    return switch (type) {
      case "CHAR", "NCHAR" -> type + "(1)";
      case "FLOAT", "DOUBLE PRECISION" -> "FLOAT(126)";
      case "REAL" -> "FLOAT(63)";
      case "INTERVAL YEAR TO MONTH" -> "INTERVAL YEAR(2) TO MONTH";
      case "INTERVAL DAY TO SECOND" -> "INTERVAL DAY(2) TO SECOND(6)";
      default -> type;
    };
  }

  /** The logical type of a declared one. */
  public static ColumnType logical(String declared) {
    Matcher sizes = SIZE.matcher(declared);
    boolean sized = sizes.find();
    int size =
        !sized
            ? ColumnType.UNLIMITED
            : sizes.group(1).equals("*") ? MOST_DIGITS : Integer.parseInt(sizes.group(1));
    return switch (withoutSizes(declared)) {
      case "NUMBER" ->
          sized
              ? number(size, Integer.parseInt(requireNonNullElse(sizes.group(2), "0")))
              : ColumnType.of(Kind.DECIMAL);
      // FLOAT is a NUMBER whose precision is counted in bits.
      case "FLOAT" -> ColumnType.of(Kind.DECIMAL);
      case "BINARY_FLOAT" -> ColumnType.of(Kind.FLOAT, 32);
      case "BINARY_DOUBLE" -> ColumnType.of(Kind.FLOAT, 64);
      case "CHAR", "VARCHAR2", "NCHAR", "NVARCHAR2", "CLOB", "NCLOB", "LONG" ->
          ColumnType.of(Kind.TEXT, size);
      case "RAW", "BLOB", "LONG RAW" -> ColumnType.of(Kind.BINARY, size);
      // A DATE has a time of day.
      case "DATE" -> ColumnType.of(Kind.TIMESTAMP, 0);
      case "TIMESTAMP" -> ColumnType.of(Kind.TIMESTAMP, size);
      case "TIMESTAMP WITH TIME ZONE", "TIMESTAMP WITH LOCAL TIME ZONE" ->
          ColumnType.of(Kind.TIMESTAMP_TZ, size);
      case "INTERVAL YEAR TO MONTH", "INTERVAL DAY TO SECOND" -> ColumnType.of(Kind.INTERVAL);
      case "BOOLEAN" -> ColumnType.of(Kind.BOOLEAN);
      case "JSON" -> ColumnType.of(Kind.JSON);
      default -> ColumnType.of(Kind.OTHER);
    };
  }

  private static ColumnType number(int precision, int scale) {
    if (scale != 0 || precision > 18) {
      return new ColumnType(Kind.DECIMAL, precision, scale);
    }
    return ColumnType.of(Kind.INTEGER, precision <= 4 ? 16 : precision <= 9 ? 32 : 64);
  }
}
