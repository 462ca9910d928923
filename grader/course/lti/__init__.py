"""LTI 1.3: students arrive from a learning platform, and their released grades go back to it."""
