package io.deltamark.bench;

import io.deltamark.bench.internal.result.BenchResults;
import io.deltamark.bench.internal.result.RunEnvironment;
import io.deltamark.bench.internal.scratch.BenchDialect;
import io.deltamark.bench.internal.scratch.ScratchSchema;
import io.deltamark.bench.internal.server.BenchServer;
import io.deltamark.bench.internal.workload.ReferenceTableExperiment;
import io.deltamark.bench.internal.workload.UserTableExperiment;
import io.deltamark.bench.internal.workload.WriteExperiment;
import io.deltamark.core.Database;
import io.deltamark.core.RefusedException;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.text.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Measures what capture costs an application's writes, in scratch tables. Immutable. */
public final class Bench {
  private final Database database;
  private final Optional<Map<String, String>> ownSettings;
  private final Consumer<String> progress;

  private Bench(
      Database database, Optional<Map<String, String>> ownSettings, Consumer<String> progress) {
    this.database = database;
    this.ownSettings = ownSettings;
    this.progress = progress;
  }

  /** A benchmark on this database, which must allow eight connections at once. */
  public static Bench on(Database database, Consumer<String> progress) {
    return new Bench(database, Optional.empty(), progress);
  }

  /** Starts a server, runs the benchmark on it, and removes the server. */
  public static BenchReport runOn(Throwaway kind, BenchOptions options, Consumer<String> progress) {
    if (options.like().isPresent()) {
      throw new RefusedException(
          "like", "a throwaway server has none of your tables", "Give the database's URL");
    }
    try (BenchServer server = BenchServer.launch(kind, options.rows())) {
      return new Bench(server.database(), Optional.of(server.settings()), progress).run(options);
    }
  }

  /** The space and rights that {@link #run} needs, a sentence a line. Writes nothing. */
  public List<String> needs(BenchOptions options) {
    try (Session session = Session.open(database)) {
      return needs(session, options, experiment(session, options));
    }
  }

  /** Reports its {@link #needs}, removes what a killed run left, measures, and cleans up. */
  public BenchReport run(BenchOptions options) {
    try (Session session = Session.open(database)) {
      WriteExperiment experiment = experiment(session, options);
      needs(session, options, experiment).forEach(progress);
      RunEnvironment environment = RunEnvironment.of(session, ownSettings);
      try (ScratchSchema scratch =
          ScratchSchema.claim(session, ownSettings.isPresent(), progress)) {
        return new BenchReport(new BenchResults(environment, experiment.run(scratch, progress)));
      }
    }
  }

  /** Only removes what a killed run left. */
  public void clean() {
    try (Session session = Session.open(database)) {
      ScratchSchema.removeAbandonedRun(session, progress);
    }
  }

  private WriteExperiment experiment(Session session, BenchOptions options) {
    return options.like().isPresent()
        ? new UserTableExperiment(session, options)
        : new ReferenceTableExperiment(session, options, ownSettings.isPresent());
  }

  private List<String> needs(Session session, BenchOptions options, WriteExperiment experiment) {
    BenchDialect dialect = BenchDialect.of(session);
    List<String> needs = new ArrayList<>(List.of(experiment.spaceNeeded()));
    if (ownSettings.isEmpty()) {
      needs.add("Rights: " + dialect.requiredRights(options.like().isPresent()) + ".");
      needs.add(
          "Load: it writes as fast as the server allows, in scratch tables in schema "
              + Printable.escape(dialect.scratchSchema(session))
              + ", and removes them afterwards. Replicas and backups receive those writes too.");
    }
    return needs;
  }
}
