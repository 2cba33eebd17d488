package dev.dovetail.format.schema;

/** How often a field occurs in its parent. */
public enum Repetition {
  REQUIRED,
  OPTIONAL,
  REPEATED
}
