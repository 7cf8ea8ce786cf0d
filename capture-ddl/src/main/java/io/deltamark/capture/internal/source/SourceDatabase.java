package io.deltamark.capture.internal.source;

import io.deltamark.capture.internal.ddl.CaptureDdl;
import io.deltamark.capture.internal.ddl.Grantees;
import io.deltamark.capture.internal.ddl.InstallContext;
import io.deltamark.core.CaptureOptions;
import io.deltamark.core.TableName;
import io.deltamark.core.TableSelector;
import io.deltamark.core.internal.capture.Capture;
import io.deltamark.core.internal.catalog.Dictionary;
import io.deltamark.core.internal.registry.Registry;
import io.deltamark.core.internal.selection.TableMatcher;
import io.deltamark.core.internal.session.Session;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A live database with its registry, as planning sees it. */
public final class SourceDatabase {
  private final Session session;
  private final Registry registry;
  private final CaptureDdl ddl;

  public SourceDatabase(Session session, TableSelector tables) {
    this.session = session;
    this.registry = Registry.locate(session, tables);
    this.ddl = CaptureDdl.of(context());
  }

  public CaptureDdl ddl() {
    return ddl;
  }

  public InstallContext context() {
    return new InstallContext(session.dialect(), registry.home(), session);
  }

  public Session session() {
    return session;
  }

  public Registry registry() {
    return registry;
  }

  /** Those recorded for a capture; none where the list of grants is gone or closed to this user. */
  public Grantees grantees(Capture capture) {
    return session.ifAccessible(() -> Optional.of(ddl.grantees(capture))).orElse(Grantees.NONE);
  }

  /** Those of the captures whose tables a selector chooses. */
  public List<Capture> select(List<Capture> captures, TableSelector tables) {
    List<TableName> names = captures.stream().map(Capture::table).toList();
    Set<TableName> chosen =
        TableMatcher.of(
                session.dialect(), session.dictionary().searchPath(), names, "captured table")
            .withViewsOf(session.dictionary())
            .select(tables);
    return captures.stream()
        .filter(capture -> chosen.contains(capture.table()))
        .sorted(Comparator.comparing(Capture::table))
        .toList();
  }

  /** A resolver for these tables, which knows the captures that they may be children of. */
  public CaptureResolver resolver(Collection<TableName> tables, List<Capture> captures) {
    Map<TableName, CaptureOptions> installed = new HashMap<>();
    Registry.currentByTable(captures)
        .forEach((table, capture) -> installed.put(table, capture.options()));
    Dictionary dictionary = session.dictionary();
    return new CaptureResolver(
        session.dialect(), dictionary.describe(tables), dictionary.foreignKeys(tables), installed);
  }
}
