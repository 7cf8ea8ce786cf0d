package io.deltamark.extract.internal.folder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.deltamark.core.RefusedException;
import io.deltamark.core.TableName;
import io.deltamark.core.files.AtomicFile;
import io.deltamark.core.text.Json;
import io.deltamark.extract.files.FileOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Records an unfinished load's chunks and progress, so that they survive a kill. Each step is its
 * own small file, so a step costs the same however long the load has run.
 */
public final class LoadJournal {
  private static final String FOLDER = ".journal";
  private static final int VERSION = 1;

  private final Path draft;
  private final String options;
  private final Map<TableName, List<DataFile>> chunks = new HashMap<>();
  private Optional<String> progress = Optional.empty();
  private int steps;
  private long lastChunk;

  /** An empty journal. */
  public LoadJournal(Path draft, FileOptions options) {
    this.draft = draft;
    this.options = Json.write(ManifestCodec.describe(options));
  }

  /** The journal that the draft holds, or a refusal if the load cannot go on from it. */
  public static LoadJournal read(Path draft, FileOptions options) throws IOException {
    LoadJournal journal = new LoadJournal(draft, options);
    for (Path next = journal.nextStep(); Files.exists(next); next = journal.nextStep()) {
      try {
        journal.apply(Json.parseObject(new String(Files.readAllBytes(next), UTF_8)));
      } catch (IllegalArgumentException e) {
        throw journal.unusable("its journal is damaged", "Remove");
      }
    }
    for (DataFile file : journal.chunks.values().stream().flatMap(List::stream).toList()) {
      Path path = draft.resolve(file.path());
      if (!Files.exists(path) || Files.size(path) != file.bytes()) {
        throw journal.unusable(file.path() + " is missing or was changed", "Remove");
      }
    }
    return journal;
  }

  public Optional<String> progress() {
    return progress;
  }

  /** A number that no stored chunk has. */
  public long nextChunkNumber() {
    return ++lastChunk;
  }

  /** The files of a table's chunks; empty if it has no chunk. */
  Optional<List<DataFile>> chunksOf(TableName table) {
    return Optional.ofNullable(chunks.get(table));
  }

  /** The paths of all that the draft must keep. */
  public List<String> paths() {
    return Stream.concat(
            IntStream.rangeClosed(1, steps).mapToObj(LoadJournal::stepPath),
            chunks.values().stream().flatMap(List::stream).map(DataFile::path))
        .toList();
  }

  /** Drops the tables' chunks, and then their files. */
  public void discard(String newProgress, Set<TableName> tables) throws IOException {
    List<DataFile> dropped =
        tables.stream().flatMap(table -> chunksOf(table).stream()).flatMap(List::stream).toList();
    append(newProgress, Map.of("discarded", tables.stream().map(LoadJournal::nameToJson).toList()));
    for (DataFile file : dropped) {
      Files.deleteIfExists(draft.resolve(file.path()));
    }
  }

  public void addChunk(String newProgress, TableName table, List<DataFile> files)
      throws IOException {
    // The table's folder may be new.
    AtomicFile.syncFolder(draft);
    append(
        newProgress,
        Map.of("table", nameToJson(table), "files", files.stream().map(DataFile::toJson).toList()));
  }

  private void append(String newProgress, Map<String, Object> details) throws IOException {
    Map<String, Object> step = new TreeMap<>(details);
    step.put("version", VERSION);
    step.put("options", options);
    step.put("progress", newProgress);
    step.put("last_chunk", lastChunk);
    OutputFolder.createDurably(draft.resolve(FOLDER));
    if (steps == 0) {
      AtomicFile.syncFolder(requireNonNull(draft.toAbsolutePath().getParent()));
    }
    AtomicFile.replace(nextStep(), Json.write(step).getBytes(UTF_8));
    apply(step);
  }

  private void apply(Map<String, Object> step) {
    if (Json.number(step.get("version")) != VERSION) {
      throw unusable(
          "another version of Deltamark began it", "Finish it with that version, or remove");
    }
    if (!options.equals(step.get("options"))) {
      throw unusable(
          "it was begun with " + step.get("options"), "Give the same options, or remove");
    }
    if (step.containsKey("table")) {
      chunks
          .computeIfAbsent(nameFrom(step.get("table")), table -> new ArrayList<>())
          .addAll(DataFile.listFrom(step.get("files")));
    } else {
      Json.array(step.get("discarded")).forEach(table -> chunks.remove(nameFrom(table)));
    }
    progress = Optional.of(Json.text(step.get("progress")));
    lastChunk = Json.number(step.get("last_chunk"));
    steps++;
  }

  private RefusedException unusable(String cause, String remedy) {
    return new RefusedException(
        draft, "this load cannot go on: " + cause, remedy + " the folder to start again");
  }

  private Path nextStep() {
    return draft.resolve(stepPath(steps + 1));
  }

  private static String stepPath(int step) {
    return FOLDER + "/" + step + ".json";
  }

  private static Map<String, String> nameToJson(TableName table) {
    return Map.of("schema", table.schema(), "name", table.name());
  }

  private static TableName nameFrom(@Nullable Object json) {
    Map<String, Object> name = Json.object(json);
    return new TableName(Json.text(name.get("schema")), Json.text(name.get("name")));
  }
}
