package io.deltamark.capture.internal.generate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.deltamark.capture.ChangelogFormat;
import io.deltamark.capture.internal.format.XmlChangelogWriter;
import io.deltamark.capture.internal.format.YamlChangelogWriter;
import io.deltamark.core.FailureException;
import io.deltamark.core.RefusedException;
import io.deltamark.core.files.AtomicFile;
import io.deltamark.core.files.TextFile;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files of a changelog. It may share its folder with the team's other migrations. */
public final class ChangelogFolder {
  private static final int LARGEST_FILE = 256 << 20;
  private static final String REVISIONS = "revisions";
  private static final Pattern OURS = Pattern.compile("(V\\d+__|\\d+-)deltamark\\.(xml|yaml|sql)");
  private static final Pattern FLYWAY_VERSION = Pattern.compile("V(\\d+).*");

  private final Path folder;
  private final ChangelogFormat format;

  public ChangelogFolder(Path folder, ChangelogFormat format) {
    if (Files.exists(folder) && !Files.isDirectory(folder)) {
      throw new RefusedException(folder, "it is a file, not a folder", "Choose a folder");
    }
    this.folder = folder;
    this.format = format;
  }

  /** The path to give to the migration tool. Formatted SQL cannot include files, so it gets XML. */
  public Path entryPoint() {
    return format.isLiquibase()
        ? folder.resolve(format == ChangelogFormat.YAML ? "changelog.yaml" : "changelog.xml")
        : folder;
  }

  public ChangelogState readState() {
    ChangelogState state = new ChangelogState();
    Stream.concat(list(folder).stream(), list(folder.resolve(REVISIONS)).stream())
        .filter(file -> OURS.matcher(name(file)).matches())
        .sorted(Comparator.comparing(file -> new BigInteger(name(file).replaceAll("\\D", ""))))
        .forEach(file -> replay(file, state));
    return state;
  }

  private static void replay(Path file, ChangelogState state) {
    try {
      state.replay(file, ChangelogState.parse(TextFile.read(file, LARGEST_FILE)));
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new RefusedException(
          file,
          "the state lines at its end are missing or damaged",
          "Put the file back as it was generated",
          e);
    }
  }

  /**
   * Writes a revision, unless it is empty. The revision's own file is written last, so that a
   * killed process never leaves it without the files that it needs.
   */
  public Optional<Path> add(ChangelogRevision revision) {
    Path file = fileOf(revision);
    try {
      if (format.isLiquibase()) {
        writeEntryPoint();
      }
      if (revision.changeSets().isEmpty()) {
        return Optional.empty();
      }
      if (format == ChangelogFormat.FLYWAY) {
        // One transaction would hold every table's lock to its end.
        write(file.resolveSibling(name(file) + ".conf"), "executeInTransaction=false\n");
      }
      write(file, revision.render());
      return Optional.of(file);
    } catch (IOException e) {
      throw FailureException.of(file, e, "Choose a folder that can be written");
    }
  }

  private void writeEntryPoint() throws IOException {
    if (!Files.exists(entryPoint())) {
      write(
          entryPoint(),
          format == ChangelogFormat.YAML
              ? YamlChangelogWriter.includeAll(REVISIONS)
              : XmlChangelogWriter.includeAll(REVISIONS));
    } else if (!TextFile.read(entryPoint(), LARGEST_FILE).contains(REVISIONS)) {
      throw new RefusedException(
          entryPoint(),
          "Deltamark did not write this file",
          "Give Deltamark a folder of its own, and include its changelog in yours");
    }
  }

  private Path fileOf(ChangelogRevision revision) {
    String numbered = String.format(Locale.ROOT, "%04d-deltamark.", revision.number());
    return switch (format) {
      case XML, YAML, SQL -> folder.resolve(REVISIONS).resolve(numbered + format);
      case PLAIN -> folder.resolve(numbered + "sql");
      case FLYWAY ->
          folder.resolve("V" + lastFlywayVersion().add(BigInteger.ONE) + "__deltamark.sql");
    };
  }

  private BigInteger lastFlywayVersion() {
    return list(folder).stream()
        .map(file -> FLYWAY_VERSION.matcher(name(file)))
        .filter(version -> version.matches() && !version.group().endsWith(".conf"))
        .map(version -> new BigInteger(version.group(1)))
        .reduce(BigInteger.ZERO, BigInteger::max);
  }

  private static void write(Path file, String text) throws IOException {
    Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
    AtomicFile.replace(file, text.getBytes(UTF_8));
  }

  private static List<Path> list(Path folder) {
    try (Stream<Path> files = Files.isDirectory(folder) ? Files.list(folder) : Stream.empty()) {
      return files.toList();
    } catch (IOException e) {
      throw FailureException.of(folder, e, "Choose a folder that can be read");
    }
  }

  private static String name(Path file) {
    return String.valueOf(file.getFileName());
  }
}
