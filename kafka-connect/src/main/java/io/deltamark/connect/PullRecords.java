package io.deltamark.connect;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.deltamark.core.TableName;
import io.deltamark.extract.Change;
import io.deltamark.extract.PipelineSink;
import io.deltamark.extract.PulledTable;
import io.deltamark.extract.Watermark;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Sends the pulls of the tables that have had their first load. Each pull is one transaction. */
final class PullRecords implements PipelineSink {
  private final ConnectorSettings settings;
  private final Positions positions;
  private final Outbox outbox;
  private final ResetRule resets;
  private final Map<TableName, TableRecords> changed = new HashMap<>();
  private List<PulledTable> tables = List.of();
  private Set<TableName> truncated = Set.of();
  private long nextHeartbeat = System.nanoTime();

  PullRecords(ConnectorSettings settings, Positions positions, Outbox outbox) {
    this.settings = settings;
    this.positions = positions;
    this.outbox = outbox;
    this.resets = new ResetRule(settings);
  }

  @Override
  public Watermark position() {
    return Positions.merged(positions.where(false).stream().map(positions::of));
  }

  @Override
  public void begin(List<PulledTable> pulled) {
    outbox.end(Outbox.Ending.ABORT);
    changed.clear();
    tables = pulled;
    pulled.forEach(table -> TableRecords.requireSendable(table.name(), table.mode()));
    truncated =
        pulled.stream()
            .filter(table -> table.resetCause().isPresent() && resets.truncates(table))
            .map(PulledTable::name)
            .collect(toSet());
  }

  @Override
  public void accept(Change change) {
    TableRecords records =
        changed.computeIfAbsent(
            change.table().name(),
            table -> new TableRecords(settings, change.table(), positions, outbox));
    if (change.operation() != Change.Operation.RESET || truncated.contains(change.table().name())) {
      records.send(change);
    }
  }

  @Override
  public void commit(Watermark watermark) {
    boolean all = System.nanoTime() - nextHeartbeat >= 0;
    nextHeartbeat =
        all ? System.nanoTime() + settings.heartbeatInterval().toNanos() : nextHeartbeat;
    for (PulledTable table : tables) {
      TableOffset offset =
          new TableOffset(
              Watermark.of(
                  Map.of(table.name(), requireNonNull(watermark.marks().get(table.name())))),
              Optional.empty());
      if (all || changed.containsKey(table.name())) {
        positions.send(table.name(), offset);
      } else {
        positions.note(table.name(), offset);
      }
    }
    outbox.end(Outbox.Ending.COMMIT);
  }
}
