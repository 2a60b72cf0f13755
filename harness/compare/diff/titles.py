"""Takes out of a compiler's message whatever varies from one program to the next."""

from __future__ import annotations

import re

from phasediff.text import one_line

BLANK = "_"
_LONGEST_MESSAGE = 600
_LONGEST_TITLE = 140

_NOUN = (
    r"(?:name|identifier|symbol|type|function|callable|method|field|member|module|import|variable|local"
    r"|parameter|argument|value|constant|struct|enum|union|variant|interface|attribute|label|arm|case)"
)
_BUILT_IN_TYPE = r"(?:u?(?:int|long|short|byte)|bool|c?str|char|float|double|void)"
# Words of the message itself, where a name might otherwise stand.
_NOT_PROSE = (
    r"(?!(?:a|an|the|to|of|for|in|on|at|is|and|or|not|must|cannot|with|from|than|mismatch|immutable)\b)"
)
_NAME = rf"{_NOT_PROSE}\w+"

_LEADING_LABEL = re.compile(r"(?:\w+\[[\w/.-]+\]: )?")
# In `expected ')'` the quoted text is the compiler's own, and tells one complaint from another.
_QUOTED = re.compile(
    r"""(\bexpected (?:'[^\w\s']{1,3}'|"[^\w\s"]{1,3}"|`[^\w\s`]{1,3}`)|\bunsupported: '[a-z]+')"""
    r"""|(?<!\w)(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'(?!\w)|`[^`']*[`']|\u2018[^\u2019]*\u2019)"""
)
_RULES = tuple(
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r" -- \S.*:\d+:\d+$", ""),
        (r"(?:<\w+>|(?<![\w.])[~.]{0,2})(?:/[^\s/:,()]+)+|\b[\w.-]+(?:/[\w.-]+)*/[\w-]+\.\w+", BLANK),
        (r"\b\w+\[(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*\])*\])*\]\??", BLANK),
        (r"\b\w+(?:\.\w+)+", BLANK),
        (r"(?<!\w)-?\d\w*", "N"),
        (r"\b(?!SIG[A-Z]+\b|\w*(?:Error|Exception|Sanitizer)\b)\w*(?:[_\d]|[a-z][A-Z])\w*", BLANK),
        (r"(?<=[a-z,] )(?!SIG[A-Z]+\b|\w*(?:Error|Exception)\b|[CN]\b)[A-Z]\w*", BLANK),
        (rf"(?<!unsupported: )\b{_BUILT_IN_TYPE}\b\??", BLANK),
        (rf"\b((?:unknown|undefined|undeclared|duplicate|unused|missing|no such) {_NOUN}:? ){_NAME}", r"\1_"),
        (rf"\b({_NOUN} ){_NAME}(?= (?:expects|takes|is|was|has|does|implements|to|of|not)\b)", r"\1_"),
        (rf"\b((?:to|of|for|on) ){_NAME}(?= (?:expects|must|is|requires)\b|: expected)", r"\1_"),
        (rf"\b(cannot (?:assign|cast|convert|index|call|compare) ){_NAME}", r"\1_"),
        (rf"\b((?:immutable|_ to) ){_NAME}(?=$|[:;,])", r"\1_"),
        (rf"\b((?:to|in|of|from) (?:module|type|struct|enum) ){_NAME}$", r"\1_"),
        (r"(, got |\bnot found: |\bmissing (?:cases|fields|the following [^:]*): )[^;]*", r"\1_"),
        (r"\b(operator )(?:[^\w\s]+|and|or|not)(?= )", r"\1_"),
        (r"\b_\?|\b_(?:(?:, | and | or |:)[_N]\b)+", BLANK),
        (r"\bN (\w+?)s\b", r"N \1"),
    )
)


def generalise(message: str) -> str:
    """The message with `_` for each name, path and quotation, and `N` for each number."""
    text = " ".join(message[:_LONGEST_MESSAGE].split())
    label_end = found.end() if (found := _LEADING_LABEL.match(text)) else 0
    label, text = text[:label_end], text[label_end:]
    text = _QUOTED.sub(lambda quoted: quoted[1] or BLANK, text)
    for pattern, replacement in _RULES:
        text = pattern.sub(replacement, text)
    return one_line(label + text, _LONGEST_TITLE)
