package io.deltamark.contract.soak;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.deltamark.contract.Client;
import io.deltamark.contract.ServedDatabase;
import io.deltamark.contract.faults.Command;
import io.deltamark.contract.faults.FlakyTarget;
import io.deltamark.sandbox.faults.SuspendedProcess;
import io.deltamark.sandbox.faults.TcpRelay;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** {@code deltamark sync --follow} in a process of its own, with a relay on each side. */
final class SyncProcess implements AutoCloseable {
  /** A target that goes back in time may need audit rows that the followers have purged. */
  private static final String OPTIONS = " --consumer sync --resync --idle-timeout 3s";

  private final Path folder;
  private final Map<String, String> urls;
  private final TcpRelay toSource;
  private final FlakyTarget target;
  private Command command;

  SyncProcess(ServedDatabase source, Path folder) {
    this.folder = folder;
    this.toSource = source.relay();
    this.target = source.closeLater(new FlakyTarget(source));
    this.urls =
        Map.of("DELTAMARK_URL", source.urlAt(toSource.port()), "DELTAMARK_TARGET", target.url());
    start();
  }

  /**
   * A sync that finds either side down at its start ends, so none is disturbed before it follows.
   */
  private void start() {
    long before = command == null ? 0 : count("Following.");
    command = Command.start(folder, urls, "sync --follow --interval 400ms" + OPTIONS);
    command.until(() -> count("Following.") > before);
  }

  FlakyTarget target() {
    return target;
  }

  TcpRelay toSource() {
    return toSource;
  }

  SuspendedProcess suspend() {
    return SuspendedProcess.of(command.process());
  }

  void killAndStart() {
    command.until(() -> true);
    command.close();
    start();
  }

  /** Waits until it has committed another pull. */
  void awaitCommit() {
    List<Map<String, String>> before = watermark();
    command.until(() -> !watermark().equals(before));
  }

  private List<Map<String, String>> watermark() {
    return target.rows("deltamark_sync", "item, content").stream()
        .filter(row -> row.get("item").equals("watermark"))
        .toList();
  }

  /** The lines of its log, over all its starts, that hold this text. */
  long count(String text) {
    return command.messages().lines().filter(line -> line.contains(text)).count();
  }

  void awaitEqual(Client truth, String table) {
    List<Map<String, String>> rows = truth.rows("SELECT * FROM " + table);
    String columns =
        rows.get(0).keySet().stream()
            .filter(name -> !name.startsWith("dm_"))
            .collect(joining(", "));
    Set<Map<String, String>> wanted =
        Set.copyOf(truth.rows("SELECT " + columns + " FROM " + table));
    command.until(
        () ->
            target.rows(table, "*").stream()
                    .findFirst()
                    .filter(row -> row.keySet().containsAll(List.of(columns.split(", "))))
                    .isPresent()
                && wanted.equals(Set.copyOf(target.rows(table, columns))));
  }

  /** Stops it, and has a last sync compare both sides. */
  void verify() {
    assertThat(command.terminate()).as(command.messages()).isZero();
    command = Command.start(folder, urls, "sync --verify" + OPTIONS);
    assertThat(command.exitCode()).as(command.messages()).isZero();
    assertThat(command.messages())
        .endsWith(
            "No row of the target had to be written.\nVerified: the target equals the source.\n");
  }

  @Override
  public void close() {
    command.close();
  }
}
