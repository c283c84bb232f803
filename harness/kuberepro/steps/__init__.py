"""The kinds of step, each with its type and its function, and what runs them."""
