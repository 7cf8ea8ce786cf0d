package io.deltamark.capture.internal;

import io.deltamark.core.Finding;
import io.deltamark.core.internal.Capture;
import java.util.List;

/** Checks the server and the user's rights, and gives each gap its fix. */
public interface Preflight {
  /** The server's version and settings, and the rights on the home schema. */
  List<Finding> server();

  /** What stops or limits this capture; each missing privilege comes with its GRANT. */
  List<Finding> table(Subject subject, Grantees grantees);

  /** The GRANTs that the session's user lacks for pulling an installed capture. */
  List<Finding> pull(Capture capture);

  /** The GRANTs that it lacks, beyond those, for purging a capture that has a key log. */
  List<String> purge(Capture capture);

  /** What every pull needs from the server, and the session's user does not get. */
  default List<Finding> serverForPulls() {
    return List.of();
  }

  /** Likewise for another user. */
  default List<Finding> serverForPulls(String reader) {
    return List.of();
  }
}
