"""Views of a result. Each reads only the result, and neutralises the hazards of its own format."""
