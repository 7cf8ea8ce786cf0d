package io.deltamark.extract.internal.reading;

/** Finds every change in the key log, since the rows themselves show nothing. */
final class KeyLogChangeReader extends ChangeReader {}
