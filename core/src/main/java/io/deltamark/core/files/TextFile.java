package io.deltamark.core.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.deltamark.core.FailureException;
import io.deltamark.core.RefusedException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads a small text file as editors and shells save it: UTF-8, or UTF-16 with its mark. */
public final class TextFile {
  private TextFile() {}

  /** Reads the text with plain line feeds and no byte-order mark, or refuses the file. */
  public static String read(Path file, int maxBytes) {
    byte[] bytes;
    try (InputStream in = Files.newInputStream(file)) {
      bytes = in.readNBytes(maxBytes + 1);
    } catch (IOException e) {
      throw new RefusedException(
          file, FailureException.of(file, e, "").problem(), "Check the path", e);
    }
    if (bytes.length > maxBytes) {
      throw new RefusedException(
          file, "it is larger than " + maxBytes + " bytes", "Check that this is the right file");
    }
    boolean utf16 = bytes.length >= 2 && (bytes[0] ^ bytes[1]) == 1 && (bytes[0] | 1) == -1;
    Charset charset = utf16 ? StandardCharsets.UTF_16 : UTF_8;
    try {
      String text = charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return text.replaceFirst("^\\uFEFF", "").replaceAll("\r\n?", "\n");
    } catch (CharacterCodingException e) {
      throw new RefusedException(file, "it is not " + charset + " text", "Save it as UTF-8", e);
    }
  }
}
