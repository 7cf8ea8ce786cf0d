package io.deltamark.extract.internal.sealed;

import io.deltamark.core.Column;
import io.deltamark.core.DeltamarkException;
import io.deltamark.core.FailureException;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.capture.Capture;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.sql.Sql;
import io.deltamark.extract.internal.TableShape;
import io.deltamark.extract.internal.cursor.RowCursor;
import io.deltamark.extract.internal.source.QuerySyntax;
import io.deltamark.extract.internal.source.SourceSnapshot;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A snapshot whose position is the counter as read inside it. */
final class SealedSnapshot implements SourceSnapshot {
  private final Session session;
  private final BatchSealer sealer;
  private final SealedSource.ReadTransaction view;
  private final BatchPosition position;
  private final boolean seesUnsealed;

  SealedSnapshot(
      Session session, BatchSealer sealer, SealedSource.ReadTransaction view, List<Sql> logs) {
    this.session = session;
    this.sealer = sealer;
    this.view = view;
    this.position = logs.isEmpty() ? BatchPosition.NONE : sealer.currentPosition();
    this.seesUnsealed = !sealer.logsWithUnsealedRows(logs).isEmpty();
  }

  @Override
  public String sourceId(Capture capture) {
    return view.sourceId(capture);
  }

  @Override
  public Location location() {
    return view.location();
  }

  @Override
  public void beforeReads(boolean anythingNew) {
    view.beforeReads();
  }

  @Override
  public Instant time() {
    return view.time();
  }

  @Override
  public Instant heldBackTime() {
    return view.heldBackTime();
  }

  @Override
  public String position() {
    return position.toString();
  }

  @Override
  public Optional<String> findRestoreEvidence(String earlier) {
    BatchPosition before = BatchPosition.parse(earlier);
    if (before.equals(BatchPosition.NONE)
        || position.equals(BatchPosition.NONE)
        || before.token().equals(position.token())) {
      return Optional.empty();
    }
    Optional<String> token =
        session.first(
            sealer.template("token").with("batch", Sql.bind(before.proofBatch())).render(),
            row -> row.getString(1));
    // A token that purge has removed proves nothing either way.
    boolean holds =
        token.isPresent()
            ? token.get().equals(before.token())
            : before.proofBatch()
                < session.one(sealer.template("first-token").render(), row -> row.getLong(1));
    return holds
        ? Optional.empty()
        : Optional.of("batch " + before.proofBatch() + " is not the one that was pulled");
  }

  @Override
  public long purgeFloor(Capture capture) {
    return capture.purgeFloor();
  }

  @Override
  public Map<TableName, TableShape> readShapes(List<Capture> captures) {
    return view.readShapes(captures);
  }

  @Override
  public long estimatedRows(TableName table) {
    return view.estimatedRows(table);
  }

  @Override
  public QuerySyntax syntax() {
    return view.syntax();
  }

  @Override
  public RowCursor read(Sql query, List<Column> columns, boolean indexedLookups) {
    return view.read(query, columns, indexedLookups);
  }

  @Override
  public DeltamarkException translateFailure(FailureException failure) {
    return view.translateFailure(failure);
  }

  @Override
  public String finish() {
    view.verifyNoDdl();
    view.close();
    if (!seesUnsealed) {
      return position();
    }
    // The counter's token is older than the rows at 0, so it would survive a restore that they did
    // not.
    BatchPosition later = sealer.issueEmptyBatch();
    return new BatchPosition(position.batch(), later.proofBatch(), later.token()).toString();
  }

  @Override
  public void close() {
    view.close();
  }
}
