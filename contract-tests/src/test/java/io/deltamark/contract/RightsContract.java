package io.deltamark.contract;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.deltamark.core.CaptureMode;
import io.deltamark.core.CaptureRules;
import io.deltamark.core.TableSelector;
import org.junit.jupiter.api.Test;

/** What check and install tell each kind of user, and what a reader may be given. */
public interface RightsContract extends Contract {
  @Test
  default void aViewIsCalledAView(TestDatabase db) {
    Copy copy = db.captured(CaptureMode.LOG);
    db.run("CREATE VIEW w AS SELECT id FROM t");

    assertThatThrownBy(() -> db.install("w", CaptureMode.LOG)).hasMessageContaining("is a view");
    assertThatThrownBy(() -> db.installer().check(CaptureRules.of("w*")))
        .hasMessageContaining(db.table("w") + " is a view");
    assertThatThrownBy(() -> copy.pull(request -> request.withTables(TableSelector.of("w"))))
        .hasMessageContaining("is a view");
  }
}
