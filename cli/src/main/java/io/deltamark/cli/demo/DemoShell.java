package io.deltamark.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.deltamark.cli.config.SettingCatalog;
import io.deltamark.cli.console.CommandHost;
import io.deltamark.cli.console.ExitCode;
import io.deltamark.core.FailureException;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Runs real commands against the demo's server. They see none of the user's own settings. */
final class DemoShell implements CommandHost {
  private final BiFunction<CommandHost, String[], ExitCode> program;
  private final Map<String, String> environment;
  private final Path folder;
  private final DemoPrinter printer;
  private final ByteArrayOutputStream data = new ByteArrayOutputStream();
  private final List<String> messages = new ArrayList<>();

  DemoShell(
      BiFunction<CommandHost, String[], ExitCode> program,
      String url,
      String target,
      Path folder,
      DemoPrinter printer) {
    this.program = program;
    this.environment =
        Map.of(SettingCatalog.URL.variable(), url, SettingCatalog.TARGET.variable(), target);
    this.folder = folder;
    this.printer = printer;
  }

  /** Shows the command, hands its data to a reader, then shows its messages. */
  void run(String command, Consumer<String> reader) {
    printer.input("$", "deltamark " + command);
    data.reset();
    messages.clear();
    if (program.apply(this, command.split(" ")) != ExitCode.DONE) {
      throw FailureException.lasting("demo", String.join(" ", messages), "", null);
    }
    reader.accept(data.toString(UTF_8));
    messages.forEach(printer::output);
  }

  @Override
  public Map<String, String> environment() {
    return environment;
  }

  @Override
  public Path workingFolder() {
    return folder;
  }

  @Override
  public OutputStream out() {
    return data;
  }

  @Override
  public void printMessage(String line) {
    messages.add(line);
  }
}
