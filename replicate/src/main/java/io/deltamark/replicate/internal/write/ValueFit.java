package io.deltamark.replicate.internal.write;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.jr.ob.JSON;
import io.deltamark.core.Column;
import io.deltamark.core.ColumnType;
import io.deltamark.core.ColumnType.Kind;
import io.deltamark.core.Row;
import io.deltamark.replicate.Replacement;
import io.deltamark.replicate.internal.Canonical;
import io.deltamark.replicate.internal.TypeRules;
import io.deltamark.replicate.internal.Unfit;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.charset.Charset;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns one column's canonical values into another's, and never rounds or cuts unasked. */
public final class ValueFit {
  private static final Pattern DATED =
      Pattern.compile(
          "([+-]?\\d{4,9}-\\d\\d-\\d\\d)(?:([T ])(\\d\\d:\\d\\d:\\d\\d(?:\\.\\d+)?)Z?)?");
  private static final Pattern TIME = Pattern.compile("-?\\d{2,3}:\\d\\d:\\d\\d(\\.\\d+)?");
  private static final int LONGEST_EXPONENT = 200_000;
  private static final String MIDNIGHT = "00:00:00";

  private final Column source;
  private final Column target;
  private final ColumnType type;
  private final TypeRules.Limit limit;
  private final Charset charset;
  private final boolean losesSpaces;
  private final boolean pads;

  public ValueFit(Column source, Column target, TypeRules rules) {
    this.source = source;
    this.target = target;
    this.type = target.type();
    this.limit = rules.limit(target);
    this.pads = rules.padsText();
    this.charset = type.kind() == Kind.BINARY ? ISO_8859_1 : UTF_8;
    this.losesSpaces = Canonical.isPadded(target) && !Canonical.isPadded(source);
  }

  /**
   * The value for the target.
   *
   * @throws Unfit if it would not be the same value
   */
  public byte @Nullable [] exact(byte @Nullable [] value) {
    if (value == null) {
      Unfit.when(!target.nullable(), "it is NULL");
      return null;
    }
    Unfit.when(source.type().kind() == Kind.BINARY && type.kind() != Kind.BINARY, "it is binary");
    String converted;
    try {
      converted = convert(new String(value, charset));
    } catch (NumberFormatException e) {
      throw new Unfit("it is not a finite number");
    }
    limit.check(converted);
    return converted.getBytes(charset);
  }

  /**
   * Whether {@link #exact} would give a value back unchanged. This makes one copy of it, not three.
   */
  boolean takesAsItIs(Row row, int column) {
    String value = new String(row.bytes(), row.offset(column), row.length(column), charset);
    try {
      limit.check(value);
      return (source.type().kind() != Kind.BINARY || type.kind() == Kind.BINARY)
          && convert(value).equals(value);
    } catch (Unfit | NumberFormatException unfit) {
      return false;
    }
  }

  /**
   * The value that a rule puts in the place of one that does not fit.
   *
   * @throws Unfit if that does not fit either
   */
  public byte @Nullable [] replaced(byte @Nullable [] value, Replacement rule) {
    return exact(
        switch (rule.way()) {
          case NULL -> null;
          case CONSTANT -> rule.constant().getBytes(UTF_8);
          case NEAREST ->
              value == null ? null : nearest(new String(value, charset)).getBytes(charset);
        });
  }

  private String convert(String value) {
    return switch (type.kind()) {
      case BOOLEAN -> {
        BigDecimal number = number(value);
        Unfit.when(
            number.signum() != 0 && number.compareTo(BigDecimal.ONE) != 0,
            "it is neither true nor false");
        yield Boolean.toString(number.signum() != 0);
      }
      case INTEGER -> {
        BigInteger number = atScale(number(value), 0).toBigInteger();
        Unfit.when(number.bitLength() >= type.precision(), "it is out of range");
        yield number.toString();
      }
      case DECIMAL -> Canonical.isSpecial(value) ? value : decimal(number(value));
      case FLOAT -> floating(value);
      case TEXT, BINARY -> {
        Unfit.when(
            losesSpaces
                && value.endsWith(" ")
                && !(pads && value.codePointCount(0, value.length()) == type.precision()),
            "it ends in a space");
        Unfit.when(isTooLong(value), "it is too long");
        yield value;
      }
      case DATE, TIMESTAMP, TIMESTAMP_TZ ->
          value.endsWith("infinity") ? value : dated(withinPrecision(value));
      case TIME -> {
        Unfit.when(!TIME.matcher(value).matches(), "it is not a time without a zone");
        yield withinPrecision(value);
      }
      case TIME_TZ -> withinPrecision(value);
      case INTERVAL, UUID, JSON, OTHER -> value;
    };
  }

  private boolean isTooLong(String value) {
    return type.precision() != ColumnType.UNLIMITED
        && value.codePointCount(0, value.length()) > type.precision();
  }

  private static BigDecimal number(String value) {
    BigDecimal number = Canonical.number(value);
    Unfit.when(Math.abs(number.scale()) > LONGEST_EXPONENT, "it is out of range");
    return number;
  }

  private static BigDecimal atScale(BigDecimal number, int scale) {
    BigDecimal cut = number.setScale(scale, RoundingMode.DOWN);
    Unfit.when(cut.compareTo(number) != 0, "it would be rounded");
    return cut;
  }

  private String decimal(BigDecimal number) {
    if (type.precision() == ColumnType.UNLIMITED) {
      return number.toPlainString();
    }
    BigDecimal scaled = atScale(number, type.scale());
    Unfit.when(scaled.precision() > type.precision(), "it is out of range");
    return scaled.toPlainString();
  }

  private String floating(String value) {
    if (Canonical.isSpecial(value)
        || (source.type().kind() == Kind.FLOAT && source.type().precision() <= type.precision())) {
      return value;
    }
    BigDecimal number = number(value).stripTrailingZeros();
    double stored = stored(number);
    Unfit.when(Double.isInfinite(stored), "it is out of range");
    Unfit.when(
        new BigDecimal(stored).round(new MathContext(number.precision())).compareTo(number) != 0,
        "it would be rounded");
    return number.toString();
  }

  private double stored(BigDecimal number) {
    return type.precision() == Float.SIZE
        ? Float.parseFloat(number.toString())
        : Double.parseDouble(number.toString());
  }

  private String withinPrecision(String time) {
    Unfit.when(
        type.precision() != ColumnType.UNLIMITED
            && Canonical.fractionDigits(time) > type.precision(),
        "its fraction of a second would be rounded");
    return time;
  }

  private String dated(String value) {
    Matcher parts = DATED.matcher(value);
    Unfit.when(!parts.matches(), "it is not a date");
    String time = requireNonNullElse(parts.group(3), MIDNIGHT);
    if (type.kind() == Kind.DATE) {
      Unfit.when(!time.equals(MIDNIGHT), "it has a time of day");
      return parts.group(1);
    }
    return Canonical.isRealDate(value)
        ? parts.group(1) + "T" + time + (type.kind() == Kind.TIMESTAMP_TZ ? "Z" : "")
        : parts.group(1) + " " + time;
  }

  private String nearest(String value) {
    try {
      return switch (type.kind()) {
        case INTEGER, DECIMAL ->
            number(value).setScale(type.scale(), RoundingMode.HALF_UP).toPlainString();
        case FLOAT ->
            new BigDecimal(stored(number(value)))
                .round(new MathContext(type.precision() == Float.SIZE ? 9 : 17))
                .toString();
        case DATE -> value.replaceFirst("[T ].*", "");
        case TIME, TIME_TZ, TIMESTAMP, TIMESTAMP_TZ ->
            value
                .replaceFirst("(\\.\\d{0," + Math.max(0, type.precision()) + "})\\d*", "$1")
                .replaceFirst("(\\.\\d*[1-9])0*(?!\\d)|\\.0*(?!\\d)", "$1");
        case BINARY -> cut(value);
        default ->
            losesSpaces
                ? cut(value.replace("\0", "")).stripTrailing()
                : cut(value.replace("\0", ""));
      };
    } catch (NumberFormatException hasNoNeighbour) {
      return value;
    }
  }

  private String cut(String value) {
    return isTooLong(value)
        ? value.substring(0, value.offsetByCodePoints(0, type.precision()))
        : value;
  }
}
