"""Compares C by top-level declaration, and then line by line."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from phasediff.compare.diff.align import Gap, Likeness, Moved, Paired, align
from phasediff.compare.diff.collect import Collector
from phasediff.compare.diff.lines import (
    Hunk,
    LineMarks,
    change_title,
    describe_hunk,
    hunks,
    phrase,
    token_change,
    tokens_of,
)
from phasediff.compare.diff.marks import UNTITLED, mark, numbered, without_digits
from phasediff.compare.diff.renaming import Renaming, unnumbered
from phasediff.compare.diff.text import split_lines
from phasediff.compare.dumps.c import KEYWORDS, Declaration
from phasediff.config.dialect import Dialect
from phasediff.model import Difference
from phasediff.text import one_line

_TYPE = re.compile(rb"\w+_t|char|short|int|long|float|double|signed|unsigned|void|bool|_Bool")
_CAST = re.compile(rb"\(\s*(?:(?:const|struct|unsigned|signed|long) )*\w+\s*\**\s*\)(?=\s*[\w(\"'&*~!-])")
_NEAR = 2_000  # bytes of the neighbours, in which to find a line number
_BRACKETS = {b"(", b")"}


def diff_c(
    reference: Sequence[Declaration], candidate: Sequence[Declaration], collector: Collector, dialect: Dialect
) -> None:
    _CDiff(collector, dialect).run(reference, candidate)


def hold_spacing(
    texts: Sequence[bytes], declarations: Sequence[Sequence[Declaration]], collector: Collector
) -> None:
    """Marks what stands between two declarations, unless the reference has the same beside one of them."""
    ours, theirs = (list(_spacing(*side, collector)) for side in zip(texts, declarations, strict=True))
    between = {(previous, following): text for previous, text, following in ours}
    beside = {pair for previous, text, following in ours for pair in ((previous, text), (text, following))}
    usual = {text for _, text, _ in ours if not text.strip()}
    for previous, text, following in theirs:
        if (previous, following) in between:
            is_alike = between[previous, following] == text
        else:
            is_alike = text in usual or (previous, text) in beside or (text, following) in beside
        if not is_alike:
            collector.hold(UNTITLED, [collector.mark(following, b"", text)])


def _spacing(
    code: bytes, declarations: Sequence[Declaration], collector: Collector
) -> Iterator[tuple[object, bytes, object]]:
    previous: object = None
    position = 0
    for declaration, place in zip(declarations, _places(declarations, collector), strict=True):
        start = code.index(declaration.text, position)
        yield previous, code[position:start], place
        previous, position = place, start + len(declaration.text)
    yield previous, code[position:], None


def _places(declarations: Sequence[Declaration], collector: Collector) -> Sequence[object]:
    """A directive's name may hold a directory or a line number."""
    names = ((each.kind, each.name.encode(errors="replace")) for each in declarations)
    return numbered(
        (kind, without_digits(collector.anonymous(name)) if kind.startswith("#") else name)
        for kind, name in names
    )


class _CDiff:
    def __init__(self, collector: Collector, dialect: Dialect) -> None:
        self._collector = collector
        self._dialect = dialect
        self._renaming = Renaming(dialect.temporaries, collector)

    def run(self, left: Sequence[Declaration], right: Sequence[Declaration]) -> None:
        likeness: Likeness[Declaration] = Likeness(
            same=lambda ours, theirs: ours.text == theirs.text,
            exact=lambda declaration: declaration.text,
            blurred=lambda declaration: unnumbered(declaration.text, self._dialect.temporaries),
            weaker=(_identity, _without_name),
            identity=_identity,
        )
        missing: list[Declaration] = []
        extra: list[Declaration] = []
        places = _places(left, self._collector)
        lost: dict[Declaration, int] = {}  # with its mark
        gained: dict[Declaration, int] = {}
        ahead = 0  # how many more declarations the candidate has had so far
        for step in align(left, right, likeness):
            if isinstance(step, Paired):
                self._compare(left[step.left], right[step.right], places[step.left])
            elif isinstance(step, Moved):
                self._report_move(left, right, step, mark(places[step.left], *step))
            elif isinstance(step, Gap):
                missing += [left[index] for index in step.left]
                extra += [right[index] for index in step.right]
                at = max(0, step.left[-1] + 1 if step.left else step.right[0] - ahead)
                ahead += len(step.right) - len(step.left)
                near = b"\n".join(each.text for each in left[max(0, at - 1) : at + 1])[:_NEAR]
                lost |= {left[index]: mark(places[index]) for index in step.left}
                for index in step.right:
                    gained[right[index]] = self._collector.mark(
                        places[at : at + 1], b"", right[index].text, near
                    )
        for declaration, parts in _with_their_prototypes(missing):
            self._report_whole(declaration, None, [lost[part] for part in parts])
        for declaration, parts in _with_their_prototypes(extra):
            self._report_whole(None, declaration, [gained[part] for part in parts])
        self._renaming.finish()

    def _compare(self, ours: Declaration, theirs: Declaration, place: object) -> None:
        left, right = split_lines(ours.text), split_lines(theirs.text)
        helper = self._dialect.c_helper(ours.name)
        marker = LineMarks(left, right, self._collector, place)
        with self._renaming.scope(ours.text, theirs.text):
            for hunk in hunks(left, right, self._dialect.temporaries):
                note = f"line {ours.line + hunk.left.start} of the reference's C"
                describe = partial(describe_hunk, hunk, left, right, _path(ours), note)
                old, new = hunk.texts(left, right)
                title = f"C helper {helper} differs" if helper else self._title(old, new, hunk)
                marks = marker.of(hunk)
                if not self._renaming.holds_back(old, new, title, describe, marks):
                    self._renaming.excuse(old, new)
                    self._collector.add(title, describe, marks)

    def _title(self, old: bytes, new: bytes, hunk: Hunk) -> str:
        temporaries = self._dialect.temporaries
        if hunk.is_move:
            return "C lines are in another order"
        if hunk.kind != "changed":
            tokens = tokens_of(old or new)
            if not tokens:
                return "C layout differs"
            declared = tokens[tokens.index(b"=") - 1] if b"=" in tokens else b""
            if self._general(declared or b";") == "temporary":
                return f"C temporary is {hunk.kind}"
            return f"C line starting {phrase(tokens[:1], self._general)} is {hunk.kind}"
        if unnumbered(old, temporaries) == unnumbered(new, temporaries):
            return "C uses another temporary"
        old, new = (unnumbered(text, temporaries) for text in (old, new))
        ours, theirs, all_ours, all_theirs = token_change(old, new)
        if not ours and not theirs:
            return "C layout differs"
        if {*all_ours, *all_theirs} <= _BRACKETS:
            return "C parentheses differ"
        casts = _CAST.findall(old), _CAST.findall(new)
        if casts[0] != casts[1] and _without_casts(old) == _without_casts(new):
            lost = len(casts[0]) - len(casts[1])
            return "C cast differs" if not lost else f"C cast is {'missing' if lost > 0 else 'extra'}"
        temporary = [bool(tokens) and self._general(tokens[0]) == "temporary" for tokens in (ours, theirs)]
        if temporary[0] != temporary[1] and ours and theirs:
            return f"C temporary is {'missing' if temporary[0] else 'extra'}"
        if len(ours) == len(theirs) == 1:
            if ours[0][:1].isdigit() and ours[0].rstrip(b"uUlLfF") == theirs[0].rstrip(b"uUlLfF"):
                return "C number has another suffix"
            for side, bare, escaped in (("candidate", theirs[0], ours[0]), ("reference", ours[0], theirs[0])):
                if bare in KEYWORDS and bare in escaped.split(b"_"):
                    return f"C keyword is used as a name by the {side}"
        return f"C {change_title(ours[:1], theirs[:1], self._general)}"

    def _general(self, token: bytes) -> str:
        if _TYPE.fullmatch(token):
            return "type"
        if token[:1].isdigit() or (token.startswith(b".") and len(token) > 1):
            return "number"
        if token[:1] in b"\"'":
            return "literal"
        if token.startswith((b"/*", b"//")):
            return "comment"
        name = token.decode("latin-1")
        if token not in KEYWORDS and (name.isidentifier() or not name.isascii()):
            return "temporary" if self._dialect.is_temporary(name) else self._dialect.c_helper(name) or "name"
        return one_line(token)

    def _report_whole(self, ours: Declaration | None, theirs: Declaration | None, marks: list[int]) -> None:
        declaration = ours or theirs
        assert declaration
        left, right = (split_lines(side.text) if side else [] for side in (ours, theirs))
        hunk = Hunk(range(len(left)), range(len(right)))
        if helper := self._dialect.c_helper(declaration.name):
            subject = f"helper {helper}"
        elif declaration.kind == "#include" and declaration.name.startswith("<"):
            subject = _path(declaration)
        else:
            subject = declaration.kind
        note = f"line {declaration.line} of the {'reference' if ours else 'candidate'}'s C"
        describe = partial(describe_hunk, hunk, left, right, _path(declaration), note)
        self._collector.add(f"C {subject} is {hunk.kind}", describe, marks)

    def _report_move(
        self, left: Sequence[Declaration], right: Sequence[Declaration], move: Moved, held: int
    ) -> None:
        ours, theirs = left[move.left], right[move.right]
        note = f"from line {ours.line} of the reference's C to line {theirs.line} of the candidate's"
        places = _standing(left, move.left), _standing(right, move.right)
        difference = Difference("moved", _path(ours), *places, title="", note=note)
        self._collector.add("C declarations are in another order", partial(replace, difference), [held])


def _with_their_prototypes(
    declarations: list[Declaration],
) -> Iterator[tuple[Declaration, list[Declaration]]]:
    """A function's prototype comes and goes with it."""
    functions = {declaration.name for declaration in declarations if declaration.kind == "function"}
    prototypes = defaultdict(list)
    for each in declarations:
        if each.kind == "prototype":
            prototypes[each.name].append(each)
    for each in declarations:
        if each.kind != "prototype" or each.name not in functions:
            yield each, [each, *(prototypes[each.name] if each.kind == "function" else ())]


def _standing(declarations: Sequence[Declaration], index: int) -> str:
    return one_line(f"after {_path(declarations[index - 1])}") if index else "first"


def _path(declaration: Declaration) -> str:
    if declaration.kind.startswith("#"):
        return f"{declaration.kind} {declaration.name}".strip()
    return f"{declaration.kind}[{declaration.name}]" if declaration.name else declaration.kind


def _identity(declaration: Declaration) -> tuple[str, str]:
    return declaration.kind, declaration.name


def _without_name(declaration: Declaration) -> tuple[bytes, int] | None:
    """Alike for two declarations of which one is only named otherwise."""
    if declaration.kind == "#include" or not declaration.name:
        return None
    heading = declaration.text.partition(b"\n")[0].replace(declaration.name.encode(), b"")
    return heading, declaration.text.count(b"\n")


def _without_casts(text: bytes) -> list[bytes]:
    return [token for token in tokens_of(_CAST.sub(b"", text)) if token not in _BRACKETS]
