package io.deltamark.bench.internal.result;

/**
 * A workload as a report shows it.
 *
 * @param id its name in JSON
 */
public record WriteTask(String id, String title, DmlOperation operation) {}
