"""Everything that differs between the languages that students write."""

from grader.languages.base import Language
from grader.languages.java import Java
from grader.languages.python import Python

LANGUAGES: dict[str, Language] = {"python": Python(), "java": Java()}
