package io.deltamark.cli.report;

import io.deltamark.core.Finding;
import io.deltamark.core.text.Printable;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** What {@code check} found. Problems come last, so that they are still on the screen. */
public final class FindingReport {
  private FindingReport() {}

  public static String text(List<Finding> findings) {
    StringBuilder text = new StringBuilder();
    for (Finding finding :
        findings.stream().sorted(Comparator.comparing(Finding::severity).reversed()).toList()) {
      text.append(
          "%-8s %s\n"
              .formatted(
                  severity(finding),
                  Printable.escape(finding.object() + ": " + finding.problem())));
      if (!finding.fix().isEmpty()) {
        text.append("         fix: ").append(Printable.escape(finding.fix())).append('\n');
      }
    }
    return text
        + "\n"
        + count(findings, Finding.Severity.PROBLEM, "problem")
        + ", "
        + count(findings, Finding.Severity.WARNING, "warning")
        + ".\n";
  }

  public static String json(List<Finding> findings) {
    return JsonObjectBuilder.report()
        .with("ok", findings.stream().noneMatch(Finding::isProblem))
        .withEach(
            "findings",
            findings,
            finding ->
                new JsonObjectBuilder()
                    .with("severity", severity(finding))
                    .with("object", finding.object())
                    .with("message", finding.problem())
                    .with("fix", finding.fix()))
        .toLine();
  }

  private static String severity(Finding finding) {
    return finding.severity().name().toLowerCase(Locale.ROOT);
  }

  private static String count(List<Finding> findings, Finding.Severity severity, String noun) {
    return HumanFormat.count(
        findings.stream().filter(finding -> finding.severity() == severity).count(), noun);
  }
}
