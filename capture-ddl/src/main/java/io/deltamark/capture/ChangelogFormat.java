package io.deltamark.capture;

import io.deltamark.core.EnumChoices;
import java.util.Locale;

/** The file formats of a changelog. */
public enum ChangelogFormat {
  XML,
  YAML,
  /** Liquibase's formatted SQL. */
  SQL,
  /** Flyway's versioned migrations. */
  FLYWAY,
  /** Scripts for the database's own client. */
  PLAIN;

  /** The format of this name, in any letter case. */
  public static ChangelogFormat parse(String text) {
    return EnumChoices.parse(ChangelogFormat.class, "format", text);
  }

  /** Whether Liquibase reads it, in which case schemas, grantees and tablespaces are properties. */
  public boolean isLiquibase() {
    return this != FLYWAY && this != PLAIN;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
