"""The ways of running a build."""
