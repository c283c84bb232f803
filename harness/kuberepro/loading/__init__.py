"""From files to scenarios, in three stages: parse, expand, validate."""
