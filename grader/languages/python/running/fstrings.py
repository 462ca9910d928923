"""Python 3.12 lets an f-string reuse its own quotes inside braces. A grade must not depend on the grader's version."""

import re

_STRING = r"""(?:"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"""
_FIELD = rf"""\{{(?>(?:{_STRING}|\{{[^{{}}\n]*\}}|[^{{}}"'\n])*)\}}"""
_F_STRING = re.compile(rf"""\b([fF][rR]?|[rR][fF])(["'])((?>(?:\\.|\{{\{{|{_FIELD}|(?!\2)[^{{\\\n])*))\2""")


def in_triple_quotes(text: str) -> str:
    """The text as Python 3.11 accepts it, with the same meaning."""

    def rewritten(found: re.Match[str]) -> str:
        prefix, quote, content = found.groups()
        reuses_quote = any(quote in field for field in re.findall(_FIELD, content))
        return f"{prefix}{quote * 3}{content}{quote * 3}" if reuses_quote else found[0]

    return _F_STRING.sub(rewritten, text)
