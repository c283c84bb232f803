"""Finds the objects, files, commands and quoted output in the text of a report."""
