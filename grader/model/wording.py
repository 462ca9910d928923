"""Phrases that messages in several packages share."""

from collections.abc import Iterable

MOST_LISTED = 12


def listed(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    rest = len(distinct) - MOST_LISTED
    return ", ".join(distinct[:MOST_LISTED]) + (f" and {rest:,} more" if rest > 0 else "")


def nearest(word: str, choices: Iterable[str]) -> str:
    """A sentence that suggests the likely mend."""
    import difflib

    choices = list(choices)
    close = difflib.get_close_matches(word, choices, n=1)
    return f'Did you mean "{close[0]}"?' if close else f"The choices are: {', '.join(choices) or 'none'}."


def no_such_item(item: str, ids: Iterable[str]) -> str:
    return f'The assignment has no item "{item}". {nearest(item, ids)}'


def with_article(noun: str) -> str:
    return f"{'an' if noun[:1].lower() in ('a', 'e', 'i', 'o') else 'a'} {noun}"


def cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length] + "... (cut)"
