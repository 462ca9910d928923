"""Runs beside student code, and answers the judge with plain data. docs/architecture.md has the protocol."""
