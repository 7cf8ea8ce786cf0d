package io.deltamark.extract.internal.watermark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.deltamark.core.RefusedException;
import io.deltamark.core.TableName;
import io.deltamark.core.text.Json;
import io.deltamark.extract.internal.Mark;
import io.deltamark.extract.internal.TableShape;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.SortedMap;
import java.util.regex.Pattern;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;

/** Format 1 of a watermark: {@code dm1.} and the base64url of zlib-compressed JSON. */
public final class WatermarkCodec {
  /** Room for some hundred thousand tables. */
  public static final int MAX_LENGTH = 16 << 20;

  private static final int MAX_JSON_BYTES = 64 << 20;
  private static final String PREFIX = "dm1.";

  private WatermarkCodec() {}

  public static String encode(SortedMap<TableName, Mark> marks) {
    List<Object> tables = new ArrayList<>();
    marks.forEach((table, mark) -> tables.add(fields(table, mark)));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream zlib = new DeflaterOutputStream(bytes)) {
      zlib.write(Json.write(tables).getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return PREFIX + Base64.getUrlEncoder().withoutPadding().encodeToString(bytes.toByteArray());
  }

  private static List<Object> fields(TableName table, Mark mark) {
    TableShape shape = mark.shape();
    return List.of(
        table.schema(),
        table.name(),
        mark.source(),
        mark.installation(),
        mark.generation(),
        mark.position(),
        mark.takenAt(),
        mark.clock(),
        mark.consumer(),
        mark.token(),
        shape.storage(),
        shape.triggers(),
        shape.ddl(),
        shape.columns(),
        shape.partitions(),
        shape.labels());
  }

  public static Map<TableName, Mark> decode(String text) {
    if (text.length() > MAX_LENGTH) {
      throw unreadable("it is longer than " + MAX_LENGTH + " characters");
    }
    if (!text.startsWith(PREFIX)) {
      throw Pattern.compile("dm[0-9]{1,4}\\.").matcher(text).lookingAt()
          ? new RefusedException("watermark", "it comes from a newer release", "Upgrade Deltamark")
          : unreadable("it does not start with " + PREFIX);
    }
    try {
      Map<TableName, Mark> marks = new HashMap<>();
      for (Object table : Json.array(Json.parse(inflate(text.substring(PREFIX.length()))))) {
        Iterator<?> fields = Json.array(table).iterator();
        marks.put(new TableName(Json.text(fields.next()), Json.text(fields.next())), mark(fields));
      }
      return marks;
    } catch (IOException | IllegalArgumentException | NoSuchElementException e) {
      throw unreadable("it is cut short or damaged");
    }
  }

  private static String inflate(String base64) throws IOException {
    byte[] compressed = Base64.getUrlDecoder().decode(base64);
    Inflater inflater = new Inflater();
    try (InputStream zlib =
        new InflaterInputStream(new ByteArrayInputStream(compressed), inflater)) {
      // Measure the inflated size first, or a small text could fill the heap.
      if (zlib.skip(MAX_JSON_BYTES) == MAX_JSON_BYTES
          || inflater.getBytesRead() != compressed.length) {
        throw new IOException("too large, or followed by other text");
      }
    } finally {
      inflater.end();
    }
    try (InputStream zlib = new InflaterInputStream(new ByteArrayInputStream(compressed))) {
      return new String(zlib.readAllBytes(), UTF_8);
    }
  }

  private static Mark mark(Iterator<?> f) {
    return new Mark(
        Json.text(f.next()),
        Json.text(f.next()),
        Json.number(f.next()),
        Json.text(f.next()),
        Json.number(f.next()),
        Json.number(f.next()),
        Json.text(f.next()),
        Json.number(f.next()),
        new TableShape(
            Json.text(f.next()),
            Json.text(f.next()),
            Json.text(f.next()),
            Json.textMap(f.next()),
            Json.textMap(f.next()),
            Json.textMap(f.next())));
  }

  /** The refusal of a watermark that cannot be read. */
  public static RefusedException unreadable(String problem) {
    return new RefusedException(
        "watermark", problem, "Pass the whole value from a pull's last line");
  }
}
