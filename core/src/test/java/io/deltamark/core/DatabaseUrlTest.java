package io.deltamark.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatabaseUrlTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
    postgres://ada:s3cret@db:5432/shop?sslmode=require | jdbc:postgresql://db:5432/shop?sslmode=require
    ' JDBC:PostgreSQL://db/shop?user=ada&password=s3cret' | jdbc:postgresql://db/shop
    postgresql://ada:s3cret/?@@[::1]/shop              | jdbc:postgresql://[::1]/shop
    mysql://ada:s3cret@db/shop?keyStorePassword=s3cret | jdbc:mariadb://db/shop
    jdbc:oracle:thin:ada/s3cret@//db:1521/shop         | jdbc:oracle:thin:@//db:1521/shop
    """)
  void theLoginIsKeptApartFromTheAddress(String text, String address) {
    DatabaseUrl url = DatabaseUrl.parse(text);

    assertThat(url).hasToString(address);
    assertThat(url.user()).contains("ada");
    assertThat(url.hasPassword()).isTrue();
  }

  @Property(seed = "1", tries = 2_000)
  void noDamageToAUrlShowsItsPasswordOrEscapesAsAnotherError(
      @ForAll @IntRange(max = 12) int from,
      @ForAll
          @Chars({'/', ':', '?', '&', '=', '%', '[', ']', ',', ' ', 'x', '9'})
          @StringLength(max = 8)
          String noise) {
    String tail = "db:5432/shop";
    String text =
        "postgresql://ada:s3cret@" + tail.substring(0, from) + noise + tail.substring(from);
    try {
      assertThat(DatabaseUrl.parse(text).toString()).doesNotContain("s3cret");
    } catch (RefusedException e) {
      assertThat(e).hasNoCause().hasMessageNotContaining("s3cret");
    }
  }

  @Test
  void aRootCertificateMakesRequireCheckTheServerAsLibpqDoes(@TempDir Path folder)
      throws IOException {
    String root = Files.createFile(folder.resolve("root.crt")).toString();
    DatabaseUrl url = DatabaseUrl.parse("postgresql://db/shop?sslmode=require");

    assertThat(url.toString()).contains("sslmode=require");
    assertThat(url.withClientDefaults(Map.of("PGSSLROOTCERT", root)).toString())
        .contains("sslmode=verify-ca");
  }
}
