package io.deltamark.bench.internal.result;

/** What a workload does to its rows. */
public enum DmlOperation {
  INSERT,
  UPDATE,
  DELETE
}
