package io.deltamark.extract.internal.folder;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** A stream into a new file, which counts its bytes and syncs them to disk on close. */
final class DurableFileStream extends OutputStream {
  // A channel copies each write whole into memory outside the heap.
  private static final int LARGEST_WRITE = 1 << 20;

  private final FileChannel channel;
  private long size;

  DurableFileStream(Path path) throws IOException {
    this.channel = FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
  }

  long size() {
    return size;
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    for (int done = 0; done < length; ) {
      done +=
          channel.write(
              ByteBuffer.wrap(bytes, offset + done, Math.min(length - done, LARGEST_WRITE)));
    }
    size += length;
  }

  /** Makes the file durable and closes it. */
  @Override
  public void close() throws IOException {
    if (channel.isOpen()) {
      try (channel) {
        channel.force(true);
      }
    }
  }

  /** Closes a file that nobody will read. */
  void abandon() throws IOException {
    channel.close();
  }
}
