package io.deltamark.extract.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import io.deltamark.core.Column;
import io.deltamark.core.ColumnType;
import io.deltamark.core.ColumnType.Kind;
import io.deltamark.core.internal.values.RowBuffer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

/** Jackson must read back exactly what went in. */
class JsonOutputTest {
  private static final int BUFFER_BYTES = 1 << 16;

  /** A value in its canonical form, and the token and text that a parser must find for it. */
  @SuppressWarnings("ArrayRecordComponent") // Values are never compared.
  record Value(Kind kind, byte[] canonical, JsonToken token, String text) {
    static Value of(Kind kind, JsonToken token, Object text) {
      return new Value(kind, text.toString().getBytes(UTF_8), token, text.toString());
    }

    static Value binary(byte[] bytes) {
      return new Value(
          Kind.BINARY, bytes, JsonToken.VALUE_STRING, Base64.getEncoder().encodeToString(bytes));
    }
  }

  record Member(String name, Value value) {}

  @Property(seed = "1", tries = 500)
  void everyRowReadsBack(@ForAll("rows") List<Member> row) throws IOException {
    assertReadsBack(row, 1, 0);
  }

  @Property(seed = "2", tries = 300)
  void aRowMayLieAcrossTheEndOfTheBuffer(
      @ForAll("rows") List<Member> row, @ForAll @IntRange(max = 400) int room) throws IOException {
    assertReadsBack(row, 3, BUFFER_BYTES - room);
  }

  @Property(seed = "3", tries = 30)
  void valuesMayBeLargerThanTheBuffer(
      @ForAll @IntRange(min = 5_000, max = 200_000) int length, @ForAll Random random)
      throws IOException {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    assertReadsBack(
        List.of(
            new Member("mixed", text(new String(bytes, StandardCharsets.ISO_8859_1))),
            new Member("all escaped", text("\u0001".repeat(length))),
            new Member("plain", text("x".repeat(length))),
            new Member(
                "digits", Value.of(Kind.DECIMAL, JsonToken.VALUE_NUMBER_INT, "7".repeat(length))),
            new Member("binary", Value.binary(bytes))),
        2,
        0);
  }

  @Example
  void everyCharacterIsSafeAtEveryPlaceInAValue() throws IOException {
    List<Member> row = new ArrayList<>();
    for (char c = 0; c < 0x100; c++) {
      for (int place = 0; place < 18; place++) {
        row.add(new Member("c", text("a".repeat(place) + c + "b".repeat(place % 9))));
      }
    }
    assertReadsBack(row, 1, 0);
  }

  @Provide
  Arbitrary<List<Member>> rows() {
    Arbitrary<String> texts =
        Arbitraries.oneOf(
                Arbitraries.strings().ofMaxLength(6),
                Arbitraries.strings().ascii().ofMaxLength(20),
                Arbitraries.of("\"", "\\", "\n", "\t", "😀", "plain text"))
            .list()
            .ofMaxSize(3)
            .map(parts -> String.join("", parts));
    Arbitrary<Value> values =
        Arbitraries.oneOf(
            texts.map(JsonOutputTest::text),
            Arbitraries.longs().map(n -> Value.of(Kind.INTEGER, JsonToken.VALUE_NUMBER_INT, n)),
            Arbitraries.bigDecimals()
                .ofScale(12)
                .map(
                    n ->
                        Value.of(
                            Kind.DECIMAL,
                            JsonToken.VALUE_NUMBER_FLOAT,
                            n.setScale(12).toPlainString())),
            Arbitraries.doubles().map(n -> Value.of(Kind.FLOAT, JsonToken.VALUE_NUMBER_FLOAT, n)),
            Arbitraries.of("NaN", "Infinity", "-Infinity")
                .map(n -> Value.of(Kind.FLOAT, JsonToken.VALUE_STRING, n)),
            Arbitraries.of(true, false)
                .map(
                    b ->
                        Value.of(
                            Kind.BOOLEAN, b ? JsonToken.VALUE_TRUE : JsonToken.VALUE_FALSE, b)),
            Arbitraries.bytes().array(byte[].class).ofMaxSize(40).map(Value::binary),
            Arbitraries.of(Kind.class)
                .map(kind -> new Value(kind, null, JsonToken.VALUE_NULL, "null")));
    return Combinators.combine(texts, values).as(Member::new).list().ofMinSize(1).ofMaxSize(12);
  }

  private static Value text(String text) {
    return Value.of(Kind.TEXT, JsonToken.VALUE_STRING, text);
  }

  private static void assertReadsBack(List<Member> members, int copies, int leadingSpaces)
      throws IOException {
    byte[] json = write(members, copies, leadingSpaces);
    JsonFactory factory =
        JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder().maxNumberLength(1 << 20).build())
            .build();
    try (JsonParser parser = factory.createParser(json)) {
      for (int copy = 0; copy < copies; copy++) {
        assertThat(List.of(next(parser), next(parser), next(parser), next(parser), next(parser)))
            .containsExactly("{", "n", "0", "row", "{");
        for (Member member : members) {
          assertThat(parser.nextFieldName()).isEqualTo(member.name());
          assertThat(parser.nextToken()).isEqualTo(member.value().token());
          assertThat(parser.getText()).isEqualTo(member.value().text());
        }
        assertThat(List.of(next(parser), next(parser))).containsExactly("}", "}");
      }
      assertThat(parser.nextToken()).isNull();
    }
  }

  private static String next(JsonParser parser) throws IOException {
    parser.nextToken();
    return parser.getText();
  }

  private static byte[] write(List<Member> members, int copies, int leadingSpaces) {
    List<Column> columns =
        members.stream()
            .map(m -> new Column(m.name(), ColumnType.of(m.value().kind()), "", true, ""))
            .toList();
    RowBuffer row = new RowBuffer(columns);
    // With no slack after the last value, as in a driver's array.
    ByteArrayOutputStream values = new ByteArrayOutputStream();
    for (int i = 0; i < members.size(); i++) {
      byte[] value = members.get(i).value().canonical();
      row.setBounds(i, values.size(), value == null ? -1 : value.length);
      values.writeBytes(value == null ? new byte[0] : value);
    }
    row.adopt(values.toByteArray());

    ByteArrayOutputStream json = new ByteArrayOutputStream();
    JsonOutput out = new JsonOutput(json);
    JsonOutput.Fields fields = new JsonOutput.Fields("row", columns);
    out.raw(" ".repeat(leadingSpaces).getBytes(UTF_8));
    for (int copy = 0; copy < copies; copy++) {
      out.raw("{\"n\":0".getBytes(UTF_8));
      out.object(fields, row);
      out.raw("}".getBytes(UTF_8));
    }
    out.flush();
    return json.toByteArray();
  }
}
