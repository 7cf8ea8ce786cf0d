package io.deltamark.sandbox.internal;

import io.deltamark.sandbox.SandboxException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The system account that runs servers: the caller's, or {@code nobody} if the caller is root. */
public record ServerAccount(List<String> launcher, int user, int group) {
  private static final String UNPRIVILEGED = "nobody";

  public static ServerAccount forServers() {
    if (System.getProperty("os.name", "").startsWith("Windows")) {
      throw new SandboxException("Throwaway servers need Linux or macOS. On Windows, use WSL.");
    }
    int caller = id("-u");
    if (caller != 0) {
      return new ServerAccount(List.of(), caller, id("-g"));
    }
    int user = id("-u", UNPRIVILEGED);
    int group = id("-g", UNPRIVILEGED);
    // Unlike su and sudo, these exec the program, so it keeps the process id that we watch.
    return Stream.of(
            systemCommand("setpriv", "--reuid=" + user, "--regid=" + group, "--clear-groups"),
            systemCommand("chroot", "--userspec=" + user + ":" + group, "/"))
        .filter(
            launcher -> ExternalPrograms.tryOutput(concat(launcher, List.of("true"))).isPresent())
        .findFirst()
        .map(launcher -> new ServerAccount(launcher, user, group))
        .orElseThrow(
            () ->
                new SandboxException(
                    "A database server must not run as root, and neither setpriv nor chroot can switch to "
                        + UNPRIVILEGED
                        + ". Run as a plain user, or install util-linux."));
  }

  /** Whether this is another account than the caller's. */
  public boolean isSeparate() {
    return !launcher.isEmpty();
  }

  /** The command line that runs {@code command} under this account. */
  public List<String> wrapCommand(List<String> command) {
    return concat(launcher, command);
  }

  /** Whether this account can run a program, or enter a folder, that the caller can. */
  public boolean canReach(Path path) {
    return !isSeparate()
        || ExternalPrograms.tryOutput(wrapCommand(List.of("test", "-x", path.toString())))
            .isPresent();
  }

  void takeOwnership(Path path) throws IOException {
    if (isSeparate()) {
      Files.setAttribute(path, "unix:uid", user, LinkOption.NOFOLLOW_LINKS);
      Files.setAttribute(path, "unix:gid", group, LinkOption.NOFOLLOW_LINKS);
    }
  }

  private static int id(String... arguments) {
    return (int)
        Long.parseLong(
            ExternalPrograms.output(new ProcessBuilder(systemCommand("id", arguments))).strip());
  }

  private static List<String> systemCommand(String name, String... arguments) {
    String program =
        ExternalPrograms.find(name, ExternalPrograms.searchPath()).map(Path::toString).orElse(name);
    return concat(List.of(program), List.of(arguments));
  }

  private static List<String> concat(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
