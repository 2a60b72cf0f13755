"""Finds the functions that mention what differs: the kind of node, its field, or the words of a message."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import log
from pathlib import Path

from phasediff.model import Cause, Result
from phasediff.probe.model import Place
from phasediff.suite.sightings import differences_of

FunctionName = tuple[str, str]  # its file, and its name there

_WORD = re.compile(r"[A-Za-z_]\w{2,}")
_LITERAL = re.compile(r""""((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'""")
_HOLE = re.compile(r"#?\{[^}]*\}|%\w|\\.")
# What titles say of any difference.
_OUR_WORDS = """differ differs became missing extra only the candidate reference rejects crashes another order
    enclosing item list message program output error and with""".split()  # noqa: SIM905
_SHORTEST_PHRASE = 10
_WORD_WEIGHT, _MOST_FROM_WORDS, _FROM_PHRASE = 0.4, 3.0, 2.0


def folded(name: str) -> str:
    """The same for `parse_call`, `parseCall` and `ParseCall?`."""
    return re.sub(r"[\W_]", "", name).lower()


def source_lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8-sig", errors="replace").split("\n") if path.is_file() else []


def clues(
    cause: Cause, results: Sequence[Result], places: Sequence[Place], files: Mapping[str, Path]
) -> dict[FunctionName, float]:
    """For each function, the logarithm of how much likelier its words make it."""
    named, said = [cause.title], []
    for result in results[:1]:
        said += [text for _, text in result.evidence]
        for difference in differences_of(result, cause)[:3]:
            named += re.sub(r"\[[^]]*\]", "", difference.path).split(".")[-1:]
            said += [difference.reference or "", difference.candidate or ""]
    wanted = {folded(word) for word in _WORD.findall(" ".join(named))} - set(_OUR_WORDS)
    message = "\n".join(said)

    texts = _texts(places, files)
    shared = {name: wanted & _words(f"{name[1]} {text}") for name, text in texts.items()}
    users = Counter(word for words in shared.values() for word in words)
    return {
        name: min(_MOST_FROM_WORDS, _WORD_WEIGHT * sum(log(len(texts) / users[word]) for word in words))
        + _FROM_PHRASE * _writes(texts[name], message)
        for name, words in shared.items()
    }


def _words(text: str) -> set[str]:
    return {folded(part) for word in set(_WORD.findall(text)) for part in (word, *word.split("_"))}


def _writes(text: str, message: str) -> bool:
    phrases = (phrase for found in _LITERAL.findall(text) for phrase in _HOLE.split("".join(found)))
    return any(len(phrase) >= _SHORTEST_PHRASE and phrase in message for phrase in phrases)


def _texts(places: Sequence[Place], files: Mapping[str, Path]) -> dict[FunctionName, str]:
    """A counted line takes along those up to the next."""
    sources = {name: source_lines(path) for name, path in files.items()}
    lines: dict[FunctionName, list[str]] = defaultdict(list)
    for place, following in pairwise([*places, Place("", 0, "")]):
        end = following.line - 1 if following.file == place.file else None
        lines[place.file, place.function] += sources[place.file][place.line - 1 : end]
    return {name: "\n".join(found) for name, found in lines.items()}
