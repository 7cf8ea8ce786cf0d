package io.deltamark.sandbox.workload;

import java.util.concurrent.atomic.AtomicLong;

/** What all writers have done so far. */
final class TransferCounters {
  final AtomicLong commits = new AtomicLong();
  final AtomicLong changes = new AtomicLong();
  final AtomicLong conflicts = new AtomicLong();
}
