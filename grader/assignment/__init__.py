"""Load and validate an assignment: its interface, its items and the solutions that come with it."""
