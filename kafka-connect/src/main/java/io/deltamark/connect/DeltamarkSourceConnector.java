package io.deltamark.connect;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.deltamark.core.CaptureMode;
import io.deltamark.core.DeltamarkException;
import io.deltamark.core.RefusedException;
import io.deltamark.core.TableName;
import io.deltamark.extract.Extractor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigValue;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.ConnectorTransactionBoundaries;
import org.apache.kafka.connect.source.ExactlyOnceSupport;
import org.apache.kafka.connect.source.SourceConnector;
import org.apache.kafka.connect.source.SourceTask;
import org.apache.kafka.connect.util.ConnectorUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Spreads the captured tables over the tasks, and again whenever that set changes. */
public final class DeltamarkSourceConnector extends SourceConnector {
  private static final Logger LOG = LoggerFactory.getLogger(DeltamarkSourceConnector.class);
  private static final String BOUNDARY = SourceTask.TRANSACTION_BOUNDARY_CONFIG;

  private Map<String, String> properties = Map.of();
  private volatile Optional<List<TableName>> tables = Optional.empty();
  private @Nullable ScheduledExecutorService watcher;

  static String ownVersion() {
    return requireNonNullElse(
        DeltamarkSourceConnector.class.getPackage().getImplementationVersion(), "unknown");
  }

  @Override
  public String version() {
    return ownVersion();
  }

  @Override
  public ConfigDef config() {
    return new ConfigDef(ConnectorSettings.DEFINITION);
  }

  @Override
  public Class<? extends Task> taskClass() {
    return DeltamarkSourceTask.class;
  }

  @Override
  public void start(Map<String, String> given) {
    properties = new HashMap<>(given);
    ConnectorSettings settings = new ConnectorSettings(given);
    try {
      tables = Optional.of(listTables(settings));
    } catch (DeltamarkException e) {
      if (!e.isRetryable()) {
        throw new ConnectException(e.getMessage(), e);
      }
      LOG.warn("Cannot list the tables yet: {}", e.getMessage());
    }
    long period = settings.tableInterval().toMillis();
    watcher = Executors.newSingleThreadScheduledExecutor();
    Future<?> unused =
        watcher.scheduleWithFixedDelay(
            () -> refreshTables(settings), period, period, TimeUnit.MILLISECONDS);
  }

  private void refreshTables(ConnectorSettings settings) {
    try {
      Optional<List<TableName>> found = Optional.of(listTables(settings));
      if (!found.equals(tables)) {
        tables = found;
        context().requestTaskReconfiguration();
      }
    } catch (DeltamarkException e) {
      if (e.isRetryable()) {
        LOG.warn("Cannot list the tables: {}", e.getMessage());
      } else {
        context().raiseError(new ConnectException(e.getMessage(), e));
      }
    }
  }

  private static List<TableName> listTables(ConnectorSettings settings) {
    SortedMap<TableName, CaptureMode> modes =
        Extractor.of(settings.database()).captured(settings.tables());
    modes.forEach(ChangeRecordWriter::requireSendable);
    TopicNames.requireDistinct(settings.prefix(), modes.keySet());
    return List.copyOf(modes.keySet());
  }

  @Override
  public List<Map<String, String>> taskConfigs(int mostTasks) {
    // Connect asks again after a failure, and meanwhile leaves the tasks as they are.
    List<TableName> all = tables.orElseGet(() -> listTables(new ConnectorSettings(properties)));
    if (all.isEmpty()) {
      return List.of();
    }
    List<Map<String, String>> tasks = new ArrayList<>();
    for (var group : ConnectorUtils.groupPartitions(all, Math.min(mostTasks, all.size()))) {
      Map<String, String> task = new HashMap<>(properties);
      task.put(ConnectorSettings.ASSIGNED, ConnectorSettings.formatAssignment(group));
      tasks.add(task);
    }
    return tasks;
  }

  @Override
  public Config validate(Map<String, String> given) {
    List<ConfigValue> values = super.validate(given).configValues();
    if (values.stream().allMatch(value -> value.errorMessages().isEmpty())) {
      try {
        requireNonNull(listTables(new ConnectorSettings(given)));
      } catch (DeltamarkException e) {
        String name =
            e instanceof RefusedException ? ConnectorSettings.TABLES : ConnectorSettings.URL;
        values.stream()
            .filter(value -> value.name().equals(name))
            .forEach(value -> value.addErrorMessage(e.getMessage()));
      }
    }
    return new Config(values);
  }

  /**
   * Exactly-once needs transactions that end with a pull. One that ended earlier would commit
   * records without their offset, and they would be sent again.
   */
  @Override
  public ExactlyOnceSupport exactlyOnceSupport(Map<String, String> given) {
    return "connector".equalsIgnoreCase(requireNonNullElse(given.get(BOUNDARY), "").strip())
        ? ExactlyOnceSupport.SUPPORTED
        : ExactlyOnceSupport.UNSUPPORTED;
  }

  @Override
  public ConnectorTransactionBoundaries canDefineTransactionBoundaries(Map<String, String> given) {
    return ConnectorTransactionBoundaries.SUPPORTED;
  }

  @Override
  public boolean alterOffsets(
      Map<String, String> given, Map<Map<String, ?>, Map<String, ?>> offsets) {
    try {
      offsets.values().stream().filter(Objects::nonNull).forEach(TableOffset::parse);
      return true;
    } catch (RefusedException e) {
      throw new ConnectException(e.getMessage(), e);
    }
  }

  @Override
  public void stop() {
    if (watcher != null) {
      watcher.shutdownNow();
    }
  }
}
