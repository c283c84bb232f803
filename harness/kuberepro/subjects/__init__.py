"""The build under test: where its files come from (`sources`), and how it is run (`drivers`)."""
