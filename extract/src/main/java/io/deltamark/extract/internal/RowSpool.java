package io.deltamark.extract.internal;

import io.deltamark.core.FailureException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** A queue of rows in a temporary file that only this process can open, made when first needed. */
final class RowSpool implements AutoCloseable {
  private static final int BUFFER_BYTES = 1 << 16;

  private @Nullable FileChannel file;
  private ByteBuffer head = ByteBuffer.allocate(0);
  private ByteBuffer tail = ByteBuffer.allocate(0);
  private long readAt;
  private long writtenTo;
  private long rows;
  private boolean closed;

  boolean isEmpty() {
    return rows == 0;
  }

  void add(byte[] row) {
    int size = Integer.BYTES + row.length;
    if (tail.remaining() < size) {
      writeTail();
      tail = ByteBuffer.allocate(Integer.BYTES + Math.max(BUFFER_BYTES, size));
      tail.putInt(0);
    }
    tail.putInt(row.length).put(row);
    rows++;
  }

  byte[] take() {
    if (!head.hasRemaining()) {
      writeTail();
      head = read(read(Integer.BYTES).getInt());
    }
    byte[] row = new byte[head.getInt()];
    head.get(row);
    if (--rows == 0) {
      readAt = 0;
      writtenTo = 0;
    }
    return row;
  }

  /** The file is a series of blocks of rows, each after its length. */
  private void writeTail() {
    if (tail.position() > 0) {
      tail.putInt(0, tail.position() - Integer.BYTES).flip();
      try {
        while (tail.hasRemaining()) {
          writtenTo += file().write(tail, writtenTo);
        }
      } catch (IOException e) {
        throw failure(e);
      }
      tail = ByteBuffer.allocate(0);
    }
  }

  private ByteBuffer read(int size) {
    ByteBuffer bytes = ByteBuffer.allocate(size);
    try {
      while (bytes.hasRemaining()) {
        if (file().read(bytes, readAt + bytes.position()) < 0) {
          throw new EOFException("the file was cut short");
        }
      }
    } catch (IOException e) {
      throw failure(e);
    }
    readAt += size;
    return bytes.flip();
  }

  private synchronized FileChannel file() throws IOException {
    if (closed) {
      throw new ClosedChannelException();
    }
    if (file == null) {
      file =
          FileChannel.open(
              Files.createTempFile("deltamark", ".rows"),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    }
    return file;
  }

  private static FailureException failure(IOException cause) {
    return FailureException.of(
        "temporary folder",
        cause,
        "Rows wait there for a slow reader: make room, or set java.io.tmpdir");
  }

  /** Any thread may call it. */
  @Override
  public synchronized void close() {
    closed = true;
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException nothingToSave) {
      // Its rows are no longer wanted.
    }
  }
}
