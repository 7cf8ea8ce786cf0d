package io.deltamark.capture.internal;

import io.deltamark.core.CaptureOptions;
import io.deltamark.core.TableName;
import io.deltamark.core.TableSelector;
import io.deltamark.core.internal.Capture;
import io.deltamark.core.internal.Dictionary;
import io.deltamark.core.internal.Registry;
import io.deltamark.core.internal.Session;
import io.deltamark.core.internal.TableMatcher;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A live database with its registry, as planning sees it. */
public final class Source {
  private final Session session;
  private final Registry registry;
  private final CaptureDdl ddl;

  public Source(Session session, TableSelector tables) {
    this.session = session;
    this.registry = Registry.locate(session, tables);
    this.ddl = CaptureDdl.at(site());
  }

  public CaptureDdl ddl() {
    return ddl;
  }

  Site site() {
    return new Site(session.dialect(), registry.home(), session);
  }

  Session session() {
    return session;
  }

  Registry registry() {
    return registry;
  }

  /** Those recorded for a capture; none where the list of grants is gone or closed to this user. */
  Grantees grantees(Capture capture) {
    return session.ifGranted(() -> Optional.of(ddl.grantees(capture))).orElse(Grantees.NONE);
  }

  /** Those of the captures whose tables a selector chooses. */
  List<Capture> select(List<Capture> captures, TableSelector tables) {
    List<TableName> names = captures.stream().map(Capture::table).toList();
    Set<TableName> chosen =
        TableMatcher.of(
                session.dialect(), session.dictionary().searchPath(), names, "captured table")
            .knowingViews(session.dictionary())
            .select(tables);
    return captures.stream()
        .filter(capture -> chosen.contains(capture.table()))
        .sorted(Comparator.comparing(Capture::table))
        .toList();
  }

  /** A resolver for these tables, which knows the captures that they may be children of. */
  Subjects subjects(Collection<TableName> tables, List<Capture> captures) {
    Map<TableName, CaptureOptions> installed = new HashMap<>();
    Registry.current(captures).forEach((table, capture) -> installed.put(table, capture.options()));
    Dictionary dictionary = session.dictionary();
    return new Subjects(
        session.dialect(), dictionary.describe(tables), dictionary.foreignKeys(tables), installed);
  }
}
