package io.deltamark.extract.internal.output;

import io.airlift.compress.Compressor;
import io.airlift.compress.snappy.SnappyCompressor;
import io.airlift.compress.zstd.ZstdCompressor;
import io.airlift.compress.zstd.ZstdOutputStream;
import io.deltamark.extract.files.Compression;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/** Compresses streams and blocks. */
public final class CompressionCodecs {
  private static final int BUFFER_BYTES = 1 << 16;

  private CompressionCodecs() {}

  /** Compresses whole blocks, on one thread. */
  public interface BlockCompressor {
    ByteBuffer compress(byte[] block) throws IOException;
  }

  public static OutputStream stream(Compression compression, OutputStream target)
      throws IOException {
    return switch (compression) {
      case NONE -> target;
      case GZIP -> new FastGzip(target);
      case ZSTD -> Airlift.zstd(target);
      case SNAPPY -> throw new IllegalArgumentException("Snappy has no common stream format");
    };
  }

  public static BlockCompressor block(Compression compression) {
    return switch (compression) {
      case NONE -> ByteBuffer::wrap;
      case GZIP -> CompressionCodecs::gzip;
      case ZSTD, SNAPPY -> Airlift.block(compression);
    };
  }

  private static ByteBuffer gzip(byte[] block) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream gzip = new FastGzip(bytes)) {
      gzip.write(block);
    }
    return ByteBuffer.wrap(bytes.toByteArray());
  }

  /** The snapshot stays open while a pull compresses, so speed counts for more than size. */
  private static final class FastGzip extends GZIPOutputStream {
    FastGzip(OutputStream target) throws IOException {
      super(target, BUFFER_BYTES);
      def.setLevel(Deflater.BEST_SPEED);
    }
  }

  /** A class of its own, so that the library loads only when used. */
  private static final class Airlift {
    static OutputStream zstd(OutputStream target) throws IOException {
      return new ZstdOutputStream(target);
    }

    static BlockCompressor block(Compression compression) {
      Compressor compressor =
          compression == Compression.ZSTD ? new ZstdCompressor() : new SnappyCompressor();
      return block -> {
        byte[] room = new byte[compressor.maxCompressedLength(block.length)];
        return ByteBuffer.wrap(
            room, 0, compressor.compress(block, 0, block.length, room, 0, room.length));
      };
    }
  }
}
