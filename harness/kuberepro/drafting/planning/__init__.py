"""Turns what a report shows into the steps and files of a scenario."""
