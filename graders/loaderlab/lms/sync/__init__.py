"""Pulls work from an LMS, grades it, and sends grades back. docs/sync.md has the rules."""
