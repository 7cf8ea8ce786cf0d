package io.deltamark.sandbox.mysql;

import io.deltamark.sandbox.SandboxException;
import io.deltamark.sandbox.internal.ExternalPrograms;
import io.deltamark.sandbox.internal.ProgramVersion;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** An installed MariaDB or MySQL server and the programs that came with it. */
public final class MysqlBinaries {
  private final Path server;
  private final boolean mariadb;
  private final ProgramVersion version;

  private MysqlBinaries(Path server, boolean mariadb, ProgramVersion version) {
    this.server = server;
    this.mariadb = mariadb;
    this.version = version;
  }

  /** The MariaDB in {@code DELTAMARK_MARIADB_BIN} if that is set, else the newest installed. */
  public static Optional<MysqlBinaries> mariadb() {
    return find(true, "DELTAMARK_MARIADB_BIN");
  }

  /** The MySQL in {@code DELTAMARK_MYSQL_BIN} if that is set, else the newest installed. */
  public static Optional<MysqlBinaries> mysql() {
    return find(false, "DELTAMARK_MYSQL_BIN");
  }

  public boolean isMariadb() {
    return mariadb;
  }

  public String version() {
    return version.text();
  }

  @Override
  public String toString() {
    return product(mariadb) + " " + version();
  }

  Path server() {
    return server;
  }

  /** The command that makes a data folder, for this installation or a copy of it. */
  List<String> initializeCommand(Path runnableServer, String adminUser) {
    if (!mariadb) {
      return List.of(runnableServer.toString(), "--no-defaults", "--initialize-insecure");
    }
    Path installation = server.resolve("../..").normalize();
    Path installer = installation.relativize(program("mariadb-install-db", "mysql_install_db"));
    Path base = runnableServer.resolve("../..").normalize();
    return List.of(
        base.resolve(installer).toString(),
        "--no-defaults",
        "--basedir=" + base,
        "--skip-test-db",
        "--skip-name-resolve",
        "--auth-root-socket-user=" + adminUser);
  }

  /** Looks for a program under each of its names in turn. */
  Path program(String... names) {
    Path folder = server.resolve("..").normalize();
    return Stream.of(names)
        .flatMap(name -> ExternalPrograms.find(name, withSiblings(folder)).stream())
        .findFirst()
        .orElseThrow(
            () ->
                new SandboxException(
                    "There is no %s beside %s. Install the client programs of %s."
                        .formatted(names[0], server, this)));
  }

  private static Optional<MysqlBinaries> find(boolean mariadb, String variable) {
    String chosen = System.getenv().getOrDefault(variable, "");
    if (chosen.isEmpty()) {
      List<Path> folders = new ArrayList<>(ExternalPrograms.searchPath());
      folders.add(Path.of("/usr/libexec"));
      for (String parent : List.of("/usr/local", "/usr/local/opt", "/opt/homebrew/opt")) {
        folders.addAll(ExternalPrograms.binFolders(parent, mariadb ? "mariadb" : "mysql"));
      }
      return newest(mariadb, folders);
    }
    Optional<MysqlBinaries> found = newest(mariadb, withSiblings(Path.of(chosen)));
    if (found.isEmpty()) {
      throw new SandboxException(
          "%s is %s, which holds no working %s server. Set it to the server's bin folder."
              .formatted(variable, chosen, product(mariadb)));
    }
    return found;
  }

  private static Optional<MysqlBinaries> newest(boolean mariadb, List<Path> folders) {
    return folders.stream()
        .flatMap(folder -> Stream.of(folder.resolve("mariadbd"), folder.resolve("mysqld")))
        .flatMap(file -> realPath(file).stream())
        .distinct()
        .flatMap(server -> inspect(server).stream())
        .filter(binaries -> binaries.mariadb == mariadb)
        .max(Comparator.comparing(binaries -> binaries.version));
  }

  /** MariaDB also installs itself as mysqld, so only the version banner tells the two apart. */
  private static Optional<MysqlBinaries> inspect(Path server) {
    String banner =
        ExternalPrograms.tryOutput(List.of(server.toString(), "--no-defaults", "--version"))
            .orElse("");
    // The banner starts with the program's path, which may hold numbers too.
    return ProgramVersion.after(" Ver", banner)
        .map(version -> new MysqlBinaries(server, banner.contains("-MariaDB"), version));
  }

  /** Packages spread one installation's programs over these folders. */
  private static List<Path> withSiblings(Path folder) {
    return List.of(
        folder,
        folder.resolveSibling("bin"),
        folder.resolveSibling("sbin"),
        folder.resolveSibling("scripts"));
  }

  private static Optional<Path> realPath(Path file) {
    try {
      return Optional.of(file.toRealPath());
    } catch (IOException absent) {
      return Optional.empty();
    }
  }

  private static String product(boolean mariadb) {
    return mariadb ? "MariaDB" : "MySQL";
  }
}
