package io.deltamark.connect;

import java.util.Arrays;
import java.util.concurrent.Future;

/** Runs a main class, and ends when the test that started it does. */
public final class ExitWithParent {
  private ExitWithParent() {}

  public static void main(String[] arguments) throws ReflectiveOperationException {
    Future<?> unused =
        ProcessHandle.current()
            .parent()
            .orElseThrow()
            .onExit()
            .thenRun(() -> Runtime.getRuntime().halt(1));
    Class.forName(arguments[0])
        .getMethod("main", String[].class)
        .invoke(null, (Object) Arrays.copyOfRange(arguments, 1, arguments.length));
  }
}
