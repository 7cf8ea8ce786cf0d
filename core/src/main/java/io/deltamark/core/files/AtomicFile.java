package io.deltamark.core.files;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** Replaces a file so that a crash leaves the old content or the new, never a mix. */
public final class AtomicFile {
  private AtomicFile() {}

  /** Allows one writer at a time. The scratch file has a fixed name, so kills leave at most one. */
  public static void replace(Path file, byte[] content) throws IOException {
    Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
    Path scratch = target.resolveSibling("." + target.getFileName() + ".new");
    try {
      Files.write(scratch, content);
      try (FileChannel written = FileChannel.open(scratch, StandardOpenOption.WRITE)) {
        written.force(true);
      }
      Files.move(scratch, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(scratch);
    }
    syncFolder(requireNonNull(target.getParent()));
  }

  /** Makes a folder's entries durable. */
  public static void syncFolder(Path folder) {
    try (FileChannel channel = FileChannel.open(folder, StandardOpenOption.READ)) {
      channel.force(true);
    } catch (IOException unsupported) {
      // Windows cannot open a folder. At worst, a power cut restores the old content.
    }
  }
}
