package io.deltamark.sandbox.postgresql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.deltamark.sandbox.SandboxException;
import io.deltamark.sandbox.internal.ExternalPrograms;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.tukaani.xz.XZInputStream;

/** The PostgreSQL build that {@code io.zonky.test.postgres} publishes for the host's platform. */
final class EmbeddedPostgresqlArchive {
  private EmbeddedPostgresqlArchive() {}

  /** Unpacks the archive into a new folder and returns its {@code bin} folder. */
  static Path unpack(Path target) throws IOException {
    URL archive = locate();
    Files.createDirectory(target);
    Process tar =
        new ProcessBuilder("tar", "-xof", "-")
            .directory(target.toFile())
            .redirectErrorStream(true)
            .start();
    try (InputStream packed = archive.openStream();
        InputStream unpacked = new XZInputStream(new BufferedInputStream(packed));
        OutputStream pipe = tar.getOutputStream()) {
      unpacked.transferTo(pipe);
    }
    String complaints = new String(tar.getInputStream().readAllBytes(), UTF_8);
    if (tar.onExit().join().exitValue() != 0) {
      throw new SandboxException("Cannot unpack the embedded PostgreSQL: " + complaints.strip());
    }
    ExternalPrograms.output(new ProcessBuilder("chmod", "-R", "a+rX", target.toString()));
    return target.resolve("bin");
  }

  private static URL locate() {
    String name = System.getProperty("os.name", "").toLowerCase(Locale.ROOT);
    String system = name.startsWith("mac") ? "darwin" : name;
    String architecture = System.getProperty("os.arch", "");
    String platform =
        system
            + "-"
            + switch (architecture) {
              case "amd64" -> "x86_64";
              case "aarch64" -> "arm_64";
              default -> architecture;
            };
    URL archive = EmbeddedPostgresqlArchive.class.getResource("/postgres-" + platform + ".txz");
    if (archive == null) {
      throw new SandboxException(
          "This build has no embedded PostgreSQL for "
              + platform
              + ". Install a PostgreSQL server, or build Deltamark on this platform.");
    }
    return archive;
  }
}
