"""Finds answers that are more alike than chance explains. docs/similar.md has the method."""
