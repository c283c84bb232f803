"""Keeps a case from harming a cluster that we did not start."""
