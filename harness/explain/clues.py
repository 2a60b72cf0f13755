"""Finds the functions that mention what differs: the kind of node, its field, or the words of a message."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from math import log
from pathlib import Path

from phasediff.model import Cause, Result, Verdict
from phasediff.probe.model import Place
from phasediff.suite.sightings import differences_of

FunctionName = tuple[str, str]  # its file, and its name there

_WORD = re.compile(r"[A-Za-z_]\w{2,}")
_NAME = re.compile(r"\w+[?!]?")
_LITERAL = re.compile(r""""((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'""")
_HOLE = re.compile(r"#?\{[^}]*\}|%\w|\\.")
# What titles say of any difference.
_OUR_WORDS = """differ differs became missing extra only the candidate reference rejects crashes another order
    enclosing item list message program output error and with""".split()  # noqa: SIM905
_SHORTEST_PHRASE = 10
_WORD_WEIGHT, _MOST_FROM_WORDS, _FROM_PHRASE = 0.4, 3.0, 2.0
_FROM_FRAME, _FRAMES = 3.0, 3  # for being among the first lines of a crash
_FROM_CALLER = 0.7  # of the caller's: the test behind an error is often a function of its own
_MOST_NAMESAKES = 2  # with more, a name says too little about what is called


def folded(name: str) -> str:
    """The same for `parse_call`, `parseCall` and `ParseCall?`."""
    return re.sub(r"[\W_]", "", name).lower()


def source_lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8-sig", errors="replace").split("\n") if path.is_file() else []


def clues(
    cause: Cause,
    result: Result,
    places: Sequence[Place],
    files: Mapping[str, Path],
    ran: Iterable[FunctionName],
) -> dict[FunctionName, float]:
    """For each function, the logarithm of how much likelier its words make it."""
    named, said = [cause.title], [text for _, text in result.evidence]
    trace = "\n".join(said).split("\n")[:_FRAMES] if result.verdict is Verdict.CRASH else []
    frames = {folded(word) for word in _NAME.findall(" ".join(trace))}
    for difference in differences_of(result, cause)[:3]:
        named += re.sub(r"\[[^]]*\]", "", difference.path).split(".")[-1:]
        said += [difference.reference or "", difference.candidate or ""]
    wanted = {folded(word) for word in _WORD.findall(" ".join(named))} - set(_OUR_WORDS)
    message = "\n".join(said)

    texts = _texts(places, files)
    shared = {name: wanted & _words(f"{name[1]} {text}") for name, text in texts.items()}
    users = Counter(word for words in shared.values() for word in words)
    own = {
        name: min(_MOST_FROM_WORDS, _WORD_WEIGHT * sum(log(len(texts) / users[word]) for word in words))
        + _FROM_PHRASE * _writes(texts[name], message)
        + _FROM_FRAME * (folded(name[1]) in frames)
        for name, words in shared.items()
    }
    return _with_callees(own, {name: texts[name] for name in ran if name in texts})


def _with_callees(
    own: dict[FunctionName, float], texts: Mapping[FunctionName, str]
) -> dict[FunctionName, float]:
    called: dict[str, list[FunctionName]] = defaultdict(list)
    for name in texts:
        called[name[1]].append(name)
    found = dict(own)
    for caller, text in texts.items():
        for word in set(_NAME.findall(text)) & called.keys():
            for callee in called[word] if len(called[word]) <= _MOST_NAMESAKES else ():
                found[callee] = max(found[callee], _FROM_CALLER * own[caller])
    return found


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
