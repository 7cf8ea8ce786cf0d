package io.deltamark.capture.oracle;

import io.deltamark.capture.internal.ddl.TableToCapture;
import io.deltamark.core.Column;
import io.deltamark.core.internal.ReservedNames;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A column that a trigger keeps on the application's table. */
enum OracleStampColumn {
  MODIFIED_AT(ReservedNames.MODIFIED_AT, "TIMESTAMP(9)", "TIMESTAMP(9)"),
  WRITER(ReservedNames.WRITER, "VARCHAR2(40)", "VARCHAR2");

  final String type;
  final String dictionaryType;
  private final String lowerName;

  OracleStampColumn(String lowerName, String type, String dictionaryType) {
    this.lowerName = lowerName;
    this.type = type;
    this.dictionaryType = dictionaryType;
  }

  static List<OracleStampColumn> of(TableToCapture toCapture) {
    return Stream.of(values())
        .filter(column -> toCapture.stampColumns().contains(column.lowerName))
        .toList();
  }

  String storedName() {
    return lowerName.toUpperCase(Locale.ROOT);
  }

  boolean hasTypeOf(Column column) {
    return column.declaredType().replace(" CHAR", "").equals(type);
  }
}
