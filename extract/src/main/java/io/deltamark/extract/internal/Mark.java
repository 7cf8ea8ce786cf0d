package io.deltamark.extract.internal;

/**
 * One table's part of a watermark. The released signatures of {@code Watermark} name this class, so
 * it cannot be moved or renamed.
 *
 * @param source the identity of the database, in a format that its reader chooses
 * @param position how far the table was read, in a format that its reader chooses
 * @param takenAt the database's time then, in epoch milliseconds
 * @param clock in {@code clock} mode, the time from which rows are wanted, in epoch microseconds
 * @param consumer the consumer whose row held {@code token} then; empty if none
 */
public record Mark(
    String source,
    String installation,
    long generation,
    String position,
    long takenAt,
    long clock,
    String consumer,
    long token,
    TableShape shape) {}
