"""Text: words and sentences as people type them, or else text of the same pattern as the author's examples."""

import re
from collections.abc import Iterable

from grader.authoring.generation.draw import MAX_SIZE, Draw, Position
from grader.authoring.generation.varying import WORDS, Varier, tokens_in

_NAMES = ["Al", "Bo", "Eve", "Ada", "Sam", "Anna", "Omar", "Mei", "Lucia", "Noor"]
_PROSE = re.compile(r"[A-Za-z ,.!?']*[a-z][A-Za-z ,.!?']*|")


def is_prose(examples: Iterable[str]) -> bool:
    """Or else they have a pattern, which made-up text keeps."""
    return all(map(_PROSE.fullmatch, examples))


def character(position: Position, draw: Draw) -> str:
    known = "".join([*draw.earlier_of(str), *draw.constants.texts])
    seen = [value for value in position.examples if type(value) is str and len(value) == 1]
    if seen and draw.chance(0.3):
        return draw.random.choice(seen)
    if known and draw.chance(0.6):
        found = draw.random.choice(known)
        return found.swapcase() if found.isascii() and draw.chance(0.15) else found
    return draw.random.choice("abezAEZ" + ("" if position.suggests("letter") else "09 !"))


def text(position: Position, draw: Draw) -> str:
    seen = [value for value in position.examples if type(value) is str]
    is_named_so = position.suggests("character") and not position.name.endswith("s")
    if all(len(each) == 1 for each in seen) and (
        is_named_so or (len(seen) > 1 and is_prose(seen) and not position.within)
    ):
        return character(position, draw)
    has_a_pattern = seen and (position.within == "record" or not is_prose(seen))
    if has_a_pattern and not (draw.extreme and draw.chance(0.5)):
        return _in_the_pattern_of(seen, position, draw)
    if (earlier := draw.earlier_of(str)) and draw.chance(0.3 if position.within else 0.55):
        return _related_to(draw.random.choice(earlier), position, draw)
    if seen and draw.chance(0.3):
        return _edited(draw.random.choice(seen), draw) if draw.chance(0.6) else draw.random.choice(seen)
    if draw.constants.texts and draw.chance(0.15):
        return draw.random.choice(draw.constants.texts)
    if position.suggests("person") and not draw.extreme:
        return _name(draw, may_be_full=not seen or any(" " in each for each in seen))
    if position.within or position.suggests("word") or (seen and not any(" " in each for each in seen)):
        return _word(draw) if position.within or draw.chance(0.5) else _few_letters(draw, spaces=draw.extreme)
    return draw.random.choice((_sentence, _sentence, _word, _few_letters))(draw)


def _name(draw: Draw, may_be_full: bool) -> str:
    names = _NAMES[: draw.size + 2]
    is_full = may_be_full and draw.size > MAX_SIZE // 2 and draw.chance(0.5)
    return " ".join(draw.random.sample(names, draw.random.randint(2, 3))) if is_full else draw.random.choice(names)


def _word(draw: Draw) -> str:
    word = draw.random.choice(WORDS[: 4 + 4 * draw.size])
    return draw.random.choice((word, word, word, word, word.title(), word.upper()))


def _sentence(draw: Draw) -> str:
    words: list[str] = []
    for _ in range(1 + draw.length() // 2):
        extra = draw.random.choice([*draw.constants.texts, *words, str(draw.random.randint(0, 120))])
        words.append(extra if draw.chance(0.25) else _word(draw))
    gaps = [draw.random.choice((" ", " ", " ", " ", " ", ", ", "  ")) for _ in words[1:]]
    ending = draw.random.choice(("", "", "", "", ".", "!", "?", " "))
    start = " " if draw.chance(0.08) else ""
    return start + "".join(word + gap for word, gap in zip(words, [*gaps, ending], strict=True))


def _few_letters(draw: Draw, spaces: bool = True) -> str:
    """From a small alphabet, so that letters repeat, and the ones that the solution looks for turn up."""
    random = draw.random
    own = "".join(draw.constants.texts) if draw.chance(0.6) else ""
    usual = "aabbeAB 1" if spaces else "aabbeAB"
    alphabet = random.sample(own, min(len(own), random.randint(1, 4)))
    alphabet += random.choices(usual, k=random.randint(0 if own else 1, 3))
    letters = "".join(random.choices(alphabet, k=draw.length()))
    half = letters[: (len(letters) + 1) // 2]
    return half + half[::-1][len(letters) % 2 :] if draw.chance(0.2) else letters


def _related_to(other: str, position: Position, draw: Draw) -> str:
    random = draw.random
    if position.within or not other:
        return other
    start = random.randrange(len(other))
    related = [other, other[: start + 1], other[start:], other[start : start + 2], other[::-1], other.swapcase()]
    related += [
        "".join(random.sample(other, len(other))),
        random.choice(other.split() or [other]),
        _edited(other, draw),
    ]
    return random.choice(related)


def _edited(original: str, draw: Draw) -> str:
    random = draw.random
    at = random.randint(0, len(original))
    before, after = original[:at], original[at:]
    put = random.choice(original or "a")
    return random.choice(
        (before, after, before + after[1:], before + put + after, before + put + after[1:], before + after.capitalize())
    )


def _in_the_pattern_of(seen: list[str], position: Position, draw: Draw) -> str:
    """Such as a time, a code or a month. Anything else would be nonsense, on which right programs may differ."""
    random = draw.random
    alike = [each for each in draw.earlier_of(str) if _pattern(each) in map(_pattern, seen)]
    if position.within == "record":
        alike = [each for each in alike if each in seen]
    if alike and draw.chance(0.35 if position.within else 0.7):
        return str(random.choice(alike))
    model = random.choice(seen)
    if position.within == "record" or draw.chance(0.2):
        return model
    characters = "".join(seen)
    is_binary = set(characters) <= {"0", "1"} and len(model) > 2
    is_a_code = max(map(len, seen)) > 1 and not any(each.isdigit() or each.islower() for each in characters)
    if is_binary or is_a_code:  # As brackets, Roman numerals and bases of DNA are, it is any row of its characters.
        made = _edited(model, draw) if draw.chance(0.4) else "".join(random.choices(characters, k=draw.length()))
        return made or (model if is_binary else "")
    # A word with a capital, such as a month, is one of a few. Any word can stand for another in lower case.
    names = [word for word in tokens_in(seen, "word") if not word.islower()]
    near: list[float | str] = [*draw.constants.numbers, *draw.constants.texts, *names]
    return Varier(random, [*seen, "0"], near, most_digits=4, past_limits=draw.extreme).varied(model)


def _pattern(text: str) -> str:
    return re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", text))
