"""Load and validate an assignment, and the declarations that its checks are written with."""
