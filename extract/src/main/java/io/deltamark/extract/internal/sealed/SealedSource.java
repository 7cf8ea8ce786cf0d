package io.deltamark.extract.internal.sealed;

import io.deltamark.core.Column;
import io.deltamark.core.DeltamarkException;
import io.deltamark.core.FailureException;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.capture.Capture;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.extract.internal.TableShape;
import io.deltamark.extract.internal.cursor.RowCursor;
import io.deltamark.extract.internal.source.QuerySyntax;
import io.deltamark.extract.internal.source.SourceSnapshot;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What sealed batches need from one database, over one session. */
public interface SealedSource {
  /** Starts a READ COMMITTED transaction on the session. */
  void beginReadCommitted();

  /** Gives a batch to at most {@code limit} committed rows of a log, never waiting on a writer. */
  int sealChunk(Sql log, long batch, int limit);

  /**
   * Deletes at most {@code limit} rows of a log whose batch is between 1 and {@code lastBatch},
   * never waiting on a writer. Returns how many.
   */
  int deleteChunk(Sql log, long lastBatch, int limit);

  /** The earliest {@code logged_at} of the rows of a log, as {@code l}, that meet a condition. */
  Optional<Instant> earliestLoggedAt(Sql log, Sql condition);

  /** See {@link SourceReader#shapes}. */
  Map<TableName, TableShape> readShapes(List<Capture> captures);

  /** A value to compare with {@code logged_at}. */
  Sql loggedAtValue(Instant time);

  /**
   * Starts a read-only snapshot transaction on the session that DDL on these tables cannot fool.
   */
  ReadTransaction beginSnapshot(List<Capture> captures);

  /** SQL that needs no snapshot. */
  QuerySyntax syntax();

  /**
   * The space of these tables in the home schema, by lower-case name; 0 if the user may not know.
   */
  long tableBytes(List<String> tables);

  boolean seesOpenTransactions();

  /** The parts of a {@link SourceSnapshot} that differ between databases. */
  interface ReadTransaction extends AutoCloseable {
    String sourceId();

    SourceSnapshot.Location location();

    /** The identity of the database that holds this capture, where that says more. */
    default String sourceId(Capture capture) {
      return sourceId();
    }

    /** Called once the catalog has been read, before any row is. */
    default void beforeReads() {}

    Instant time();

    Instant heldBackTime();

    Map<TableName, TableShape> readShapes(List<Capture> captures);

    long estimatedRows(TableName table);

    QuerySyntax syntax();

    RowCursor read(Sql query, List<Column> columns, boolean indexedLookups);

    /** See {@link SourceSnapshot#translateFailure}. */
    default DeltamarkException translateFailure(FailureException failure) {
      return failure;
    }

    /** After the last read: fails, retryably, if DDL may have made what was read untrue. */
    default void verifyNoDdl() {}

    /** Ends the transaction and puts the session's settings back. Never fails; may come twice. */
    @Override
    void close();
  }
}
