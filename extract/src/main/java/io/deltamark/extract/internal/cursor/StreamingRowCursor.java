package io.deltamark.extract.internal.cursor;

import io.deltamark.core.FailureException;
import io.deltamark.core.internal.session.Session;
import io.deltamark.core.internal.values.RowBuffer;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over a result that the server streams. The server cannot tell a slow reader from a
 * stopped process, and would end the session. So while the reader is slow, the session's lease
 * reads rows ahead into a file.
 */
public abstract class StreamingRowCursor implements RowCursor {
  private static final int BLOCK_ROWS = 128;
  private static final int BLOCK_BYTES = 1 << 16;

  /** A few reads of this size empty the socket's buffers, so that a heartbeat gets through. */
  private static final long BYTES_PER_RENEWAL = 16 << 20;

  private final Session session;
  private final Queue<byte[]> block = new ArrayDeque<>();

  // These fields are used only inside the session's calls, which never run concurrently.
  private final RowSpool spool = new RowSpool();
  private long fetchedSinceRenewal;
  private boolean started;
  private @Nullable RuntimeException readAheadFailure;

  private @Nullable OutOfMemoryError readAheadOverflow;
  private volatile boolean closed;

  protected StreamingRowCursor(Session session) {
    this.session = session;
  }

  @Override
  public abstract RowBuffer row();

  /** Sends the query. */
  protected abstract void start() throws SQLException;

  /** Fetches a row for {@link #unpack}, or null at the end. Must not change {@link #row}. */
  protected abstract byte @Nullable [] fetch() throws SQLException;

  /** Whether the server may still have rows to send. */
  protected abstract boolean isStreaming();

  /** Makes a fetched row the current one. */
  protected abstract void unpack(byte[] fetched);

  @Override
  public final boolean next() {
    if (block.isEmpty()) {
      // Release the previous row first, or two large rows would be in memory at once.
      row().clear();
      session.run(this::fillBlock);
    }
    byte[] fetched = block.poll();
    if (fetched != null) {
      unpack(fetched);
    }
    return fetched != null;
  }

  private void fillBlock() throws SQLException {
    if (readAheadOverflow != null) {
      throw readAheadOverflow;
    }
    if (readAheadFailure != null) {
      throw readAheadFailure;
    }
    if (!started) {
      started = true;
      start();
      session.lease().ifPresent(lease -> lease.setReadAhead(this::readAhead));
    }
    for (int bytes = 0; bytes < BLOCK_BYTES && block.size() < BLOCK_ROWS; ) {
      byte[] fetched = spool.isEmpty() ? fromServer() : spool.take();
      if (fetched == null) {
        return;
      }
      block.add(fetched);
      bytes += fetched.length;
    }
  }

  private byte @Nullable [] fromServer() throws SQLException {
    byte[] fetched = isStreaming() ? fetch() : null;
    if (fetched == null) {
      stopReadingAhead();
    } else {
      fetchedSinceRenewal += fetched.length;
    }
    return fetched;
  }

  private void stopReadingAhead() {
    session.lease().ifPresent(lease -> lease.setReadAhead(null));
  }

  private void readAhead() {
    boolean more = true;
    while (more) {
      more = session.call(this::spoolOneRow);
    }
  }

  private boolean spoolOneRow() {
    if (closed
        || readAheadFailure != null
        || readAheadOverflow != null
        || fetchedSinceRenewal >= BYTES_PER_RENEWAL) {
      fetchedSinceRenewal = 0;
      return false;
    }
    try {
      byte[] fetched = fromServer();
      if (fetched != null) {
        spool.add(fetched);
      }
      return fetched != null;
    } catch (SQLException e) {
      readAheadFailure = session.translate(e);
    } catch (RuntimeException e) {
      readAheadFailure = e;
    } catch (OutOfMemoryError e) {
      // The row is lost, so the reader must not go on to the next.
      readAheadOverflow = e;
    }
    return false;
  }

  /** Frees what is left of a result that was read to its end. */
  protected void release() throws SQLException {}

  @Override
  public final void close() {
    closed = true;
    if (isStreaming()) {
      // End the session: draining the result could take hours, and behind a pooler a cancel could
      // hit another client's query.
      session.terminate("its query was given up");
    } else {
      try {
        session.run(this::release);
      } catch (FailureException broken) {
        session.abort();
      }
    }
    stopReadingAhead();
    spool.close();
  }
}
