package io.deltamark.bench.internal.variant;

import io.deltamark.bench.Variant;
import io.deltamark.bench.internal.scratch.VariantTriggers;
import io.deltamark.core.CaptureMode;
import io.deltamark.core.CaptureOptions;
import java.util.Optional;

/**
 * What a variant puts on a table. A new variant is a constant of {@link Variant} and a case here.
 *
 * @param triggers empty for the bare table
 * @param extension the name of the extension that the database must have, if any
 */
public record VariantDefinition(
    Kind kind, Optional<VariantTriggers.Factory> triggers, Optional<String> extension) {

  /** Decides where a variant is measured, and how a chart colours it. */
  public enum Kind {
    /** Deltamark on one table, or nothing. Only these are measured on copies of a user's tables. */
    SINGLE_TABLE,
    /** Deltamark on a parent, whose children are captured through it. */
    THROUGH_PARENT,
    /** Triggers that are not Deltamark's. */
    THIRD_PARTY
  }

  public static VariantDefinition of(Variant variant) {
    CaptureOptions stamp = CaptureOptions.of(CaptureMode.STAMP);
    return switch (variant) {
      case NONE -> new VariantDefinition(Kind.SINGLE_TABLE, Optional.empty(), Optional.empty());
      case STAMP -> deltamark(Kind.SINGLE_TABLE, stamp);
      case STAMP_NO_INDEX -> deltamark(Kind.SINGLE_TABLE, stamp.withIndex(false));
      case LOG -> deltamark(Kind.SINGLE_TABLE, CaptureOptions.of(CaptureMode.LOG));
      case CLOCK -> deltamark(Kind.SINGLE_TABLE, CaptureOptions.of(CaptureMode.CLOCK));
      case PARENT_ONLY -> deltamark(Kind.THROUGH_PARENT, stamp);
      case CLASSIC -> thirdParty(ClassicTriggers::new, Optional.empty());
      case PGQ -> thirdParty(fromExtension(variant), Optional.of("PgQ"));
    };
  }

  public static Kind kindOf(Variant variant) {
    return of(variant).kind;
  }

  private static VariantDefinition deltamark(Kind kind, CaptureOptions options) {
    VariantTriggers.Factory triggers =
        (scratch, table) -> new DeltamarkTriggers(scratch, table, options);
    return new VariantDefinition(kind, Optional.of(triggers), Optional.empty());
  }

  private static VariantDefinition thirdParty(
      VariantTriggers.Factory triggers, Optional<String> extension) {
    return new VariantDefinition(Kind.THIRD_PARTY, Optional.of(triggers), extension);
  }

  private static VariantTriggers.Factory fromExtension(Variant variant) {
    return (scratch, table) ->
        scratch
            .benchDialect()
            .extension(variant, scratch.session(), false)
            .orElseThrow()
            .installOn(scratch, table);
  }
}
