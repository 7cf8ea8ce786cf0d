package io.deltamark.core.internal;

/** An interface that each database implements; {@link Dialects#role} finds the right one. */
public interface DialectRole {
  boolean serves(Dialect dialect);
}
