package io.deltamark.sandbox.internal;

import io.deltamark.sandbox.SandboxException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One server's temporary folder. Closing it ends the server's process and removes the folder. */
public final class ServerWorkspace implements AutoCloseable {
  private static final SecureRandom RANDOM = new SecureRandom();

  private final ServerAccount account;
  private final Path root;
  private final CleanupProcess cleanupProcess;

  private ServerWorkspace(ServerAccount account, Path root) throws IOException {
    this.account = account;
    this.root = root;
    this.cleanupProcess = new CleanupProcess(root);
  }

  /** Work that fills a new workspace. */
  @FunctionalInterface
  public interface SetUp<T> {
    T in(ServerWorkspace workspace) throws IOException;
  }

  /** Creates a workspace and hands it to {@code setUp}. If that fails, nothing is left. */
  public static <T> T create(String product, SetUp<T> setUp) {
    ServerAccount account = ServerAccount.forServers();
    Path temporary = Path.of(System.getProperty("java.io.tmpdir", "/tmp")).toAbsolutePath();
    Path parent = account.canReach(temporary) ? temporary : Path.of("/tmp");
    try {
      ServerWorkspace workspace =
          new ServerWorkspace(
              account, parent.resolve("deltamark-" + product + "-" + randomToken()));
      boolean done = false;
      try {
        createFolder(workspace.root, account.isSeparate() ? "rwx--x--x" : "rwx------");
        workspace.createServerFolder(workspace.home());
        createPrivateFile(workspace.log());
        T result = setUp.in(workspace);
        done = true;
        return result;
      } finally {
        if (!done) {
          workspace.close();
        }
      }
    } catch (IOException e) {
      throw new SandboxException("Cannot set up a " + product + " server in " + parent, e);
    }
  }

  /** Letters and digits that nobody can guess, for names and passwords. */
  public static String randomToken() {
    byte[] bytes = new byte[12];
    RANDOM.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  /** The folder that only the caller can write to. */
  public Path root() {
    return root;
  }

  /** The folder that belongs to the server's account. */
  public Path home() {
    return root.resolve("server");
  }

  Path log() {
    return root.resolve("log");
  }

  ServerAccount account() {
    return account;
  }

  CleanupProcess cleanupProcess() {
    return cleanupProcess;
  }

  /** Writes a new file that only the server's account, and root, can read. */
  public Path write(Path file, String content) throws IOException {
    Files.writeString(createPrivateFile(file), content);
    account.takeOwnership(file);
    return file;
  }

  /**
   * Returns a {@code bin} folder from which the server's account can run {@code program}: its own,
   * or else that of a copy of its installation.
   */
  public Path reachableFolderOf(Path program) throws IOException {
    Path folder = program.resolve("..").normalize();
    if (account.canReach(program)) {
      return folder;
    }
    Path copy = createFolder(root.resolve("binaries"), "rwxr-xr-x");
    String name = folder.getFileName().toString();
    for (String part :
        Stream.of(name, "bin", "sbin", "scripts", "lib", "lib64", "share").distinct().toList()) {
      Path source = folder.resolveSibling(part);
      if (Files.isDirectory(source)) {
        ExternalPrograms.output(
            new ProcessBuilder(
                "cp", "-RP", source.toRealPath().toString(), copy.resolve(part).toString()));
      }
    }
    ExternalPrograms.output(new ProcessBuilder("chmod", "-R", "a+rX", copy.toString()));
    return copy.resolve(name);
  }

  /** Copies a folder for the server's account. Files that vanish meanwhile are skipped. */
  public void copy(Path source, Path target, Predicate<Path> wanted) throws IOException {
    if (!Files.exists(target)) {
      createServerFolder(target);
    }
    for (Path entry : entries(source)) {
      if (!wanted.test(entry)) {
        continue;
      }
      Path copy = target.resolve(entry.getFileName());
      if (Files.isSymbolicLink(entry)) {
        throw new IOException(entry + " is a link, such as a tablespace, which a copy would share");
      } else if (Files.isDirectory(entry)) {
        copy(entry, copy, wanted);
      } else {
        try {
          account.takeOwnership(Files.copy(entry, copy));
        } catch (NoSuchFileException e) {
          if (Files.exists(entry)) {
            throw e;
          }
        }
      }
    }
  }

  /** Removes a file or folder of this workspace, if it is there. */
  public void delete(Path path) throws IOException {
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      for (Path entry : entries(path)) {
        delete(entry);
      }
    }
    Files.deleteIfExists(path);
  }

  @Override
  public void close() {
    cleanupProcess.close();
  }

  private void createServerFolder(Path folder) throws IOException {
    account.takeOwnership(createFolder(folder, "rwx------"));
  }

  private static List<Path> entries(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.toList();
    } catch (NoSuchFileException vanished) {
      return List.of();
    }
  }

  private static Path createFolder(Path folder, String permissions) throws IOException {
    return Files.setPosixFilePermissions(
        Files.createDirectory(folder), PosixFilePermissions.fromString(permissions));
  }

  private static Path createPrivateFile(Path file) throws IOException {
    return Files.createFile(
        file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
  }
}
