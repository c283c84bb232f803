"""Decides which outcome holds. These are pure functions: they do no I/O and read no clock."""
