package io.deltamark.core.internal.selection;

import static java.util.Objects.requireNonNull;

import io.deltamark.core.RefusedException;
import io.deltamark.core.TableName;
import io.deltamark.core.TableSelector;
import io.deltamark.core.internal.Dialect;
import io.deltamark.core.internal.ReservedNames;
import io.deltamark.core.internal.TablePattern;
import io.deltamark.core.internal.catalog.Dictionary;
import io.deltamark.core.internal.session.Session;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the tables that a {@link TableSelector} chooses among some candidates.
 *
 * @param noun what errors call a candidate, such as "captured table"
 * @param nonTables the views and the like, which are read only to word an error
 */
public record TableMatcher(
    Dialect dialect,
    List<String> searchPath,
    List<Dictionary.ListedTable> candidates,
    String noun,
    Supplier<Map<TableName, String>> nonTables) {

  /** Chooses among the database's tables, less Deltamark's own. */
  public static TableMatcher ofDatabase(Session session) {
    Dictionary dictionary = session.dictionary();
    List<Dictionary.ListedTable> tables =
        dictionary.tables().stream().filter(t -> !ReservedNames.isReservedTable(t.name())).toList();
    return new TableMatcher(
        session.dialect(), dictionary.searchPath(), tables, "table", dictionary::nonTableRelations);
  }

  /** Chooses among the given tables. */
  public static TableMatcher of(
      Dialect dialect, List<String> searchPath, Collection<TableName> tables, String noun) {
    return new TableMatcher(
        dialect,
        searchPath,
        tables.stream().distinct().map(t -> new Dictionary.ListedTable(t, false)).toList(),
        noun,
        Map::of);
  }

  /** This matcher, with errors that point out when a name is that of a view. */
  public TableMatcher withViewsOf(Dictionary dictionary) {
    return new TableMatcher(dialect, searchPath, candidates, noun, dictionary::nonTableRelations);
  }

  /** The schema that a selector names first, if it names one. */
  public static @Nullable String schemaOf(TableSelector selector, Dialect dialect) {
    return selector.included().stream()
        .map(TablePattern::schema)
        .filter(schema -> schema != null && !schema.isGlob())
        .map(schema -> requireNonNull(schema).storedName(dialect))
        .findFirst()
        .orElse(null);
  }

  /** The chosen tables. Refuses a pattern that matches nothing, which is usually a typing error. */
  public SortedSet<TableName> select(TableSelector selector) {
    for (TablePattern pattern : selector.included()) {
      if (selector.bound().isEmpty() && matches(pattern).isEmpty()) {
        throw noMatch(pattern);
      }
    }
    return selectExisting(selector);
  }

  /** The chosen tables, ignoring patterns that match nothing. */
  public SortedSet<TableName> selectExisting(TableSelector selector) {
    SortedSet<TableName> chosen = new TreeSet<>();
    selector.included().forEach(pattern -> chosen.addAll(matches(pattern)));
    for (TablePattern pattern : selector.excluded()) {
      // Leaving out "audit" means that table in whichever schema was chosen.
      chosen.removeIf(table -> pattern.matches(table, dialect, List.of(table.schema())));
    }
    selector.bound().ifPresent(bound -> chosen.retainAll(selectExisting(bound)));
    return chosen;
  }

  /** The one table of this name. */
  public TableName single(String name) {
    return select(TableSelector.of(TablePattern.parseName(name).toString())).first();
  }

  private List<TableName> matches(TablePattern pattern) {
    Stream<Dictionary.ListedTable> matching =
        candidates.stream().filter(t -> pattern.matches(t.name(), dialect, searchPath));
    if (pattern.isGlob()) {
      return matching
          .filter(table -> !table.partition() && !ReservedNames.isSkippedByGlobs(table.name()))
          .map(Dictionary.ListedTable::name)
          .toList();
    }
    return matching
        .map(Dictionary.ListedTable::name)
        .min(Comparator.comparingInt(t -> searchPath.indexOf(t.schema())))
        .stream()
        .toList();
  }

  private RefusedException noMatch(TablePattern pattern) {
    for (Map.Entry<TableName, String> other : nonTables.get().entrySet()) {
      if (pattern.matches(other.getKey(), dialect, searchPath)) {
        String kind = " is a " + other.getValue() + ", not an ordinary table";
        return new RefusedException(
            pattern,
            pattern.isGlob() ? "no " + noun + " matches; " + other.getKey() + kind : "it" + kind,
            "Name the tables that hold the rows");
      }
    }
    return new RefusedException(
        pattern,
        pattern.isGlob() ? "no " + noun + " matches" : "there is no such " + noun,
        advice(pattern));
  }

  private String advice(TablePattern pattern) {
    return candidates.stream()
        .map(Dictionary.ListedTable::name)
        .filter(table -> table.name().equalsIgnoreCase(pattern.name().text()))
        .findFirst()
        .map(table -> "Did you mean " + TablePattern.format(table, dialect) + "?")
        .orElse("Check the name, its schema and its letter case");
  }
}
