package io.deltamark.extract.files;

import io.deltamark.core.RefusedException;
import io.deltamark.core.text.Json;
import io.deltamark.extract.Watermark;
import io.deltamark.extract.internal.folder.ManifestCodec;
import java.nio.file.Files;
import java.nio.file.Path;

/** {@code manifest.json}, which lists a pull's files and marks it complete. */
public final class Manifest {
  private Manifest() {}

  /** The watermark of a finished pull, given its folder or its manifest. */
  public static Watermark watermarkOf(Path pull) {
    Path file = Files.isDirectory(pull) ? pull.resolve(ManifestCodec.NAME) : pull;
    if (!Files.exists(file)) {
      throw new RefusedException(
          file,
          "it does not exist, so this is no finished pull",
          "Name the folder that the pull printed");
    }
    return ManifestCodec.read(file, json -> Watermark.parse(Json.text(json.get("watermark"))));
  }
}
