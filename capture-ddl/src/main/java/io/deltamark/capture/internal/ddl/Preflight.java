package io.deltamark.capture.internal.ddl;

import io.deltamark.core.Finding;
import io.deltamark.core.TableName;
import io.deltamark.core.internal.capture.Capture;
import java.util.List;
import java.util.stream.Stream;

/** Checks the server and the user's rights, and gives each gap its fix. */
public interface Preflight {
  /** The server's version and settings, and the rights on the home schema. */
  List<Finding> checkServer();

  /** What stops or limits this capture; each missing privilege comes with its GRANT. */
  List<Finding> checkTable(TableToCapture toCapture, Grantees grantees);

  /** The GRANTs that the session's user lacks for pulling an installed capture. */
  List<Finding> checkPull(Capture capture);

  /** The further GRANTs that it lacks for purging a capture that has a key log. */
  List<String> missingPurgeGrants(Capture capture);

  /** Finds what every pull needs from the server, and the session's user may not use. */
  default List<Finding> checkServerForPulls() {
    return List.of();
  }

  /** The same check for a user who is not logged in. */
  default List<Finding> checkServerForPulls(String reader) {
    return List.of();
  }

  static Finding unsupportedVersion(String oldest) {
    return Finding.problem(
        "server", "this version is not supported", "Use " + oldest + " or later");
  }

  static Finding cannotPull(TableName table, String grant) {
    return Finding.problem(table, "this user cannot pull it", "Run: " + grant);
  }

  /** The problems of these columns of the application's, whose names the stamp needs. */
  static List<Finding> stampNameClashes(TableName table, Stream<String> columns) {
    String fix = "Rename that column, or use --mode log";
    return columns
        .map(name -> Finding.problem(table, "it has a column " + name + " of its own", fix))
        .toList();
  }
}
