"""A check serves both languages, so it may name an exception in either."""

PYTHON_NAMES = {
    "IllegalArgumentException": "ValueError",
    "IllegalStateException": "RuntimeError",
    "ArithmeticException": "ArithmeticError",
    "IndexOutOfBoundsException": "IndexError",
    "NoSuchElementException": "LookupError",
    "NumberFormatException": "ValueError",
    "UnsupportedOperationException": "NotImplementedError",
}
JAVA_NAMES = {python: java for java, python in reversed(PYTHON_NAMES.items())} | {
    "ZeroDivisionError": "ArithmeticException",
    "KeyError": "NoSuchElementException",
    "StopIteration": "NoSuchElementException",
}
