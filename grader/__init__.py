"""propgrade: grade programs by their properties. Programs use `grader.api`; checks use `grader.author`."""

# Workers import this package before they are confined, so it imports nothing.
__version__ = "0.3.0"

FOR_INSTRUCTORS = ("anyascii", "flask", "openpyxl", "tomlkit", "tomli_w")
"""The libraries that a handout does not install."""
FOR_SERVING = ("jwcrypto", "markdown_it", "pylti1p3", "waitress")
"""The libraries of the extra `[serve]`."""
