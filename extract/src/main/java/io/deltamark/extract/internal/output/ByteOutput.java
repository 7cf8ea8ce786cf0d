package io.deltamark.extract.internal.output;

import io.deltamark.core.FailureException;
import io.deltamark.core.files.OutputFailure;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Base64;

/**
 * A buffer in front of a stream, for one thread. Unlike BufferedOutputStream it takes no lock, and
 * lets {@link JsonOutput} escape straight into it. A failed write is a {@link FailureException}.
 */
public class ByteOutput {
  private static final int BUFFER_BYTES = 1 << 16;

  final byte[] buffer = new byte[BUFFER_BYTES];
  int end;
  private final OutputStream stream;

  public ByteOutput(OutputStream stream) {
    this.stream = stream;
  }

  final void base64(byte[] bytes, int offset, int length) {
    int chunk = 3 * 4096;
    for (int done = 0; done < length; done += chunk) {
      int stop = offset + Math.min(length, done + chunk);
      raw(Base64.getEncoder().encode(Arrays.copyOfRange(bytes, offset + done, stop)));
    }
  }

  public final void raw(byte[] bytes) {
    raw(bytes, 0, bytes.length);
  }

  public final void raw(char c) {
    makeRoom(1);
    buffer[end++] = (byte) c;
  }

  public final void raw(byte[] bytes, int offset, int length) {
    makeRoom(length);
    if (length > BUFFER_BYTES) {
      write(bytes, offset, length);
    } else {
      System.arraycopy(bytes, offset, buffer, end, length);
      end += length;
    }
  }

  /** A stream into this buffer, which neither flushes nor closes it. */
  public final OutputStream asStream() {
    return new OutputStream() {
      @Override
      public void write(int value) {
        raw((char) value);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) {
        raw(bytes, offset, length);
      }
    };
  }

  final void makeRoom(int length) {
    if (length > BUFFER_BYTES - end) {
      drain();
    }
  }

  public final void flush() {
    drain();
    try {
      stream.flush();
    } catch (IOException e) {
      throw OutputFailure.of("output", e);
    }
  }

  private void drain() {
    int length = end;
    end = 0;
    write(buffer, 0, length);
  }

  private void write(byte[] bytes, int offset, int length) {
    try {
      stream.write(bytes, offset, length);
    } catch (IOException e) {
      throw OutputFailure.of("output", e);
    }
  }
}
