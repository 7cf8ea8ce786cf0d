package io.deltamark.cli.config.parsing;

import io.deltamark.core.RefusedException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads a mapping whose keys are known, in any letter case and with dashes or underscores. */
public final class MappingReader {
  private MappingReader() {}

  /** The values by their key's proper spelling. Refuses a key that is unknown or repeated. */
  public static Map<String, RawValue> read(RawValue mapping, Collection<String> known) {
    Map<String, RawValue> values = new LinkedHashMap<>();
    for (RawValue.Entry entry : mapping.asEntries()) {
      String key =
          known.stream()
              .filter(name -> isSpellingOf(entry.key(), name))
              .findFirst()
              .orElseThrow(() -> unknown(entry.key(), known));
      if (values.put(key, entry.value()) != null) {
        throw entry.key().refusal("'" + key + "' is given twice", "Keep one");
      }
    }
    return values;
  }

  public static boolean isSpellingOf(RawValue.Text written, String key) {
    return written.content().replaceAll("[-_ ]", "").equalsIgnoreCase(key.replace("-", ""));
  }

  private static RefusedException unknown(RawValue.Text key, Collection<String> known) {
    // With no space after the colon, YAML reads the value as part of the key. The value may be a
    // password, so it is cut off.
    String name = key.content().split("[:=]", -1)[0];
    return key.refusal(
        "'" + name + "' is an unknown key",
        SpellingSuggester.nearest(name, known)
            .map(nearest -> "Did you mean " + nearest + "?")
            .orElse("The keys here are " + String.join(", ", known)));
  }
}
