package io.deltamark.core.postgresql;

import static io.deltamark.core.postgresql.OptionalServerFunction.CHECKPOINT_TIMELINE;
import static io.deltamark.core.postgresql.OptionalServerFunction.FLUSH_LSN;
import static io.deltamark.core.postgresql.OptionalServerFunction.INSERT_LSN;
import static io.deltamark.core.postgresql.OptionalServerFunction.LOG_TIMELINE;
import static io.deltamark.core.postgresql.OptionalServerFunction.RECOVERY_TIMELINE;
import static io.deltamark.core.postgresql.OptionalServerFunction.REPLAY_LSN;
import static io.deltamark.core.postgresql.OptionalServerFunction.SYSTEM_ID;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.deltamark.core.FailureException;
import io.deltamark.core.Finding;
import io.deltamark.core.internal.TablePattern;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** The server functions that a role cannot call, because they are revoked or missing. */
public final class UnavailableFunctions {
  /** Stands for a part of a source's identity that the server would not tell. */
  public static final String UNKNOWN = "?";

  private static final UnavailableFunctions NONE = new UnavailableFunctions("");

  /** Remembered so that a follower does not put an error in the server's log with every pull. */
  private static final Map<DataSource, UnavailableFunctions> KNOWN =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final String role;
  private final Set<OptionalServerFunction> refused = EnumSet.noneOf(OptionalServerFunction.class);
  private final Map<String, String> deniedSignatures = new HashMap<>();
  private boolean standby;

  private UnavailableFunctions(String role) {
    this.role = role;
  }

  /**
   * Runs work that calls the functions, and runs it again without those that turn out to be
   * refused. Where none is, this costs no query. Work that fails must leave no transaction open.
   */
  public static <T> T runWithout(Session session, Function<UnavailableFunctions, T> work) {
    DataSource source = session.database().dataSource();
    UnavailableFunctions known = KNOWN.getOrDefault(source, NONE);
    try {
      return work.apply(known);
    } catch (FailureException e) {
      if (e.isRetryable()) {
        throw e;
      }
      String role =
          TablePattern.parseIdentifier(session.dictionary().currentUser(), session.dialect());
      UnavailableFunctions found = find(session, role);
      if (found.refused.equals(known.refused)) {
        throw e;
      }
      KNOWN.put(source, found);
      return work.apply(found);
    }
  }

  /** Reads the role's rights, and tries each function that the session may call. */
  public static UnavailableFunctions find(Session session, String role) {
    UnavailableFunctions found = new UnavailableFunctions(role);
    Set<String> present = new HashSet<>();
    Set<String> callable = new HashSet<>();
    String[] names =
        Stream.of(OptionalServerFunction.values())
            .flatMap(function -> function.names().stream())
            .toArray(String[]::new);
    session.forEach(
        PostgresqlDictionary.template("denied-functions")
            .with("role", Sql.bind(role))
            .with("names", Sql.bind(names))
            .render(),
        row -> {
          String name = row.getString("proname");
          found.standby = row.getBoolean("standby");
          present.add(name);
          if (!row.getBoolean("by_role")) {
            found.deniedSignatures.put(name, row.getString("signature"));
          }
          if (row.getBoolean("by_session")) {
            callable.add(name);
          }
        });
    for (OptionalServerFunction function : OptionalServerFunction.values()) {
      List<String> needed = function.names();
      if (!present.containsAll(needed)
          || needed.stream().anyMatch(found.deniedSignatures::containsKey)
          || (callable.containsAll(needed) && fails(session, function))) {
        found.refused.add(function);
      }
    }
    return found;
  }

  private static boolean fails(Session session, OptionalServerFunction function) {
    try {
      session.execute(function.probe());
      return false;
    } catch (FailureException e) {
      if (e.isRetryable()) {
        throw e;
      }
      return true;
    }
  }

  /** Each function's call by its placeholder; NULL stands for one that is refused. */
  public Map<String, Sql> calls() {
    Map<String, Sql> calls = new HashMap<>();
    for (OptionalServerFunction function : OptionalServerFunction.values()) {
      calls.put(
          function.placeholder(),
          refused.contains(function) ? function.typedNull() : function.call());
    }
    // The control file is read only if the log cannot tell the timeline.
    calls.put(
        "checkpoint_timeline_instead",
        refused.contains(LOG_TIMELINE)
            ? requireNonNull(calls.get(CHECKPOINT_TIMELINE.placeholder()))
            : CHECKPOINT_TIMELINE.typedNull());
    calls.put("unknown", Sql.of("'" + UNKNOWN + "'"));
    return calls;
  }

  /** Whether a pull cannot see how far a primary's log is on disk. */
  public boolean hidesFlushPosition() {
    return !standby && (refused.contains(INSERT_LSN) || refused.contains(FLUSH_LSN));
  }

  /** Warns of what a pull cannot detect without these functions. */
  public List<Finding> warnings() {
    List<Finding> warnings = new ArrayList<>();
    warn(
        warnings,
        "tells a restored dump only by its object and transaction ids, which another server can repeat",
        SYSTEM_ID);
    if (standby) {
      warn(
          warnings,
          "may notice a failover late, or not at all",
          CHECKPOINT_TIMELINE,
          RECOVERY_TIMELINE);
      warn(warnings, "compares no log positions to notice a restore", REPLAY_LSN);
      return warnings;
    }
    if (refused.contains(LOG_TIMELINE) && refused.contains(CHECKPOINT_TIMELINE)) {
      warn(
          warnings,
          "cannot read the timeline, and misses a failover or a point-in-time recovery once the server has passed the watermark",
          LOG_TIMELINE,
          CHECKPOINT_TIMELINE);
    } else {
      warn(warnings, "notices a failover only after the server's next checkpoint", LOG_TIMELINE);
    }
    warn(
        warnings,
        "compares no log positions to notice a restore, and commits a small write to make its watermark durable",
        INSERT_LSN,
        FLUSH_LSN);
    return warnings;
  }

  private void warn(List<Finding> warnings, String effect, OptionalServerFunction... functions) {
    List<String> names =
        Stream.of(functions)
            .filter(refused::contains)
            .flatMap(function -> function.names().stream())
            .toList();
    if (names.isEmpty()) {
      return;
    }
    String grantable =
        names.stream().map(deniedSignatures::get).filter(Objects::nonNull).collect(joining(", "));
    warnings.add(
        Finding.warning(
            role,
            "the server refuses it " + String.join("() and ", names) + "(), so a pull " + effect,
            grantable.isEmpty()
                ? "Name a consumer, whose row shows a restore. On Aurora, set rds.logical_replication"
                : "Run: GRANT EXECUTE ON FUNCTION "
                    + grantable
                    + " TO "
                    + TablePattern.quote(role)));
  }
}
