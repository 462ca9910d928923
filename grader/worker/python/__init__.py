"""The Python worker."""
