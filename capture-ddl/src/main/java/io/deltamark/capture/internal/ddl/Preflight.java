package io.deltamark.capture.internal.ddl;

import io.deltamark.core.Finding;
import io.deltamark.core.internal.capture.Capture;
import java.util.List;

/** Checks the server and the user's rights, and gives each gap its fix. */
public interface Preflight {
  /** The server's version and settings, and the rights on the home schema. */
  List<Finding> checkServer();

  /** What stops or limits this capture; each missing privilege comes with its GRANT. */
  List<Finding> checkTable(TableToCapture subject, Grantees grantees);

  /** The GRANTs that the session's user lacks for pulling an installed capture. */
  List<Finding> checkPull(Capture capture);

  /** The GRANTs that it lacks, beyond those, for purging a capture that has a key log. */
  List<String> missingPurgeGrants(Capture capture);

  /** What every pull needs from the server, and the session's user does not get. */
  default List<Finding> checkServerForPulls() {
    return List.of();
  }

  /** Likewise for another user. */
  default List<Finding> checkServerForPulls(String reader) {
    return List.of();
  }
}
