"""Runs a draft on two builds, and proposes outcomes from what differs."""
