package io.deltamark.replicate.internal.diff;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.deltamark.core.Column;
import io.deltamark.core.RefusedException;
import io.deltamark.core.Row;
import io.deltamark.core.internal.RowBuffer;
import io.deltamark.replicate.Replacement;
import io.deltamark.replicate.internal.Canonical;
import io.deltamark.replicate.internal.Form;
import io.deltamark.replicate.internal.Unfit;
import io.deltamark.replicate.internal.write.ValueFit;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A column of each side, and how their values are compared.
 *
 * @param tolerance how far numbers may lie apart, or times in seconds
 * @param adjustment what a value of the left side is compared as
 */
public record Pair(
    Column left,
    Column right,
    Form form,
    Notation notation,
    Optional<BigDecimal> tolerance,
    Optional<Adjustment> adjustment) {
  /** Changes a canonical value. */
  public interface Adjustment {
    byte @Nullable [] apply(byte @Nullable [] value);
  }

  public static Pair of(Column left, Column right) {
    return new Pair(
        left, right, Form.of(left, right), Notation.EXACT, Optional.empty(), Optional.empty());
  }

  Pair writtenAs(Notation how) {
    return new Pair(left, right, form, how, tolerance, adjustment);
  }

  public Pair within(BigDecimal distance) {
    if (form == Form.TEXT || form == Form.TRIMMED || form == Form.BYTES) {
      throw new RefusedException(
          "--tolerance",
          "column " + left.name() + " is not a number or a timestamp on both sides",
          "Leave it out");
    }
    return new Pair(left, right, form, notation, Optional.of(distance), adjustment);
  }

  /** {@code replaced} is run for each value that the rule applies to. */
  public Pair replacing(ValueFit fit, Replacement rule, Runnable replaced) {
    Adjustment replace =
        value -> {
          try {
            fit.exact(value);
            return value;
          } catch (Unfit unfit) {
            replaced.run();
            return replacement(fit, rule, value);
          }
        };
    return new Pair(left, right, form, notation, tolerance, Optional.of(replace));
  }

  private static byte @Nullable [] replacement(
      ValueFit fit, Replacement rule, byte @Nullable [] value) {
    try {
      return fit.replaced(value, rule);
    } catch (Unfit either) {
      return value;
    }
  }

  Column of(boolean leftSide) {
    return leftSide ? left : right;
  }

  boolean same(Row ones, Row others, int column) {
    if (ones.isNull(column) || others.isNull(column)) {
      return ones.isNull(column) && others.isNull(column);
    }
    boolean sameBytes =
        Arrays.equals(
            ones.bytes(),
            ones.offset(column),
            ones.offset(column) + ones.length(column),
            others.bytes(),
            others.offset(column),
            others.offset(column) + others.length(column));
    if (sameBytes || (notation == Notation.EXACT && (form == Form.TEXT || form == Form.BYTES))) {
      return sameBytes;
    }
    byte[] one = notation.normalize(requireNonNull(RowBuffer.copy(ones, column)));
    byte[] other = notation.normalize(requireNonNull(RowBuffer.copy(others, column)));
    return Arrays.equals(SortKey.of(form, one), SortKey.of(form, other))
        || tolerance.filter(distance -> isWithin(one, other, distance)).isPresent();
  }

  private boolean isWithin(byte[] one, byte[] other, BigDecimal distance) {
    try {
      return magnitude(one).subtract(magnitude(other)).abs().compareTo(distance) <= 0;
    } catch (NumberFormatException | DateTimeException notFinite) {
      return false;
    }
  }

  private BigDecimal magnitude(byte[] value) {
    String text = new String(value, UTF_8);
    if (form != Form.TIMESTAMP) {
      return Canonical.number(text);
    }
    Instant time = LocalDateTime.parse(SortKey.timestamp(text)).toInstant(ZoneOffset.UTC);
    return BigDecimal.valueOf(time.getEpochSecond()).add(BigDecimal.valueOf(time.getNano(), 9));
  }
}
