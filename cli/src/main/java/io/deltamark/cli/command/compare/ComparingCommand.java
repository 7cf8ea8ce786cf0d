package io.deltamark.cli.command.compare;

import io.deltamark.cli.command.DatabaseCommand;
import io.deltamark.cli.command.TargetFlags;
import io.deltamark.cli.config.ComparisonSettings;
import io.deltamark.cli.config.Setting;
import io.deltamark.cli.config.Settings;
import io.deltamark.cli.console.ExitCode;
import io.deltamark.cli.report.HumanFormat;
import io.deltamark.core.Database;
import io.deltamark.core.RefusedException;
import io.deltamark.replicate.Differences;
import io.deltamark.replicate.Scans;
import io.deltamark.replicate.Side;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;

/** A subcommand that compares two relations. */
abstract class ComparingCommand extends DatabaseCommand {
  @Mixin TargetFlags target;

  /** The left side, in the database at {@code --url}, and the right one. */
  final List<Side> sides(ComparisonSettings choice) {
    Database source = database();
    if (choice.staysInOneDatabase() && target.url != null) {
      throw new RefusedException(
          "--target",
          "this comparison stays in one database",
          "Leave out one of --target and same-database");
    }
    Database other =
        choice.staysInOneDatabase()
            ? source
            : target.database(settings(), host()).map(this::withIdleTimeout).orElse(source);
    return List.of(Side.of(source, choice.left()), Side.of(other, choice.right()));
  }

  final Scans scans() {
    return scans(settings(), config);
  }

  static Scans scans(Settings settings, @Nullable String config) {
    return new Scans(
        settings
            .get(Setting.SCANS, null)
            .orElseGet(() -> settings.file(config).resolveSibling(".deltamark").resolve("scans")));
  }

  /** Says what was found. */
  final void summarize(Differences found, List<Side> sides, String scope) {
    if (!found.unmatchedColumns().isEmpty()) {
      host()
          .printMessage(
              "Warning: only one side has these columns, so they were not compared: "
                  + HumanFormat.firstFew(found.unmatchedColumns())
                  + ".");
    }
    boolean apart = !sides.get(0).database().equals(sides.get(1).database());
    host()
        .printMessage(
            (found.counts().total() == 0
                    ? "No difference"
                    : HumanFormat.count(found.counts().total(), "difference")
                        + " ("
                        + found.counts()
                        + ")")
                + " between "
                + found.left()
                + (apart ? " in " + sides.get(0).database().dataSource() : "")
                + " and "
                + found.right()
                + (apart ? " in " + sides.get(1).database().dataSource() : "")
                + (scope.isEmpty() ? "" : ", among " + scope)
                + ".");
  }

  /** Writes the differences, keeps them if the comparison has a name, and gives the exit code. */
  final ExitCode present(
      Differences found,
      ComparisonSettings choice,
      List<Side> sides,
      RowOutput output,
      String scope) {
    Optional<Scans.Scan> kept = choice.name().map(name -> scans().keep(name, found, scope));
    found.write(output.format(), host().out(), output.style(host()));
    summarize(found, sides, scope);
    kept.ifPresent(scan -> host().printMessage("Kept as scan " + scan.id() + "."));
    return found.counts().total() == 0 ? ExitCode.DONE : ExitCode.FINDINGS;
  }
}
