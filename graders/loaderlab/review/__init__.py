"""Serves the report on this computer, with marking. docs/marking.md describes it."""
