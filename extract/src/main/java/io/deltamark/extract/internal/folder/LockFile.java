package io.deltamark.extract.internal.folder;

import io.deltamark.core.FailureException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A lock against other processes and threads, which ends with its process at the latest. */
public final class LockFile implements AutoCloseable {
  // Closing any channel to a file drops this process's lock on it, so none may be opened twice.
  private static final Set<Path> OPEN = ConcurrentHashMap.newKeySet();

  private final Path file;
  private @Nullable FileChannel channel;
  private boolean closed;

  private LockFile(Path file) {
    this.file = file;
  }

  /** Takes the lock; empty if it is held. The path must contain no symbolic links. */
  public static Optional<LockFile> tryLock(Path file) throws IOException {
    if (!OPEN.add(file)) {
      return Optional.empty();
    }
    LockFile lock = new LockFile(file);
    boolean locked = false;
    try {
      lock.channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      locked = lock.channel.tryLock() != null;
      return locked ? Optional.of(lock) : Optional.empty();
    } finally {
      if (!locked) {
        lock.close();
      }
    }
  }

  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException e) {
      throw FailureException.of(file, e, "");
    } finally {
      OPEN.remove(file);
    }
  }
}
