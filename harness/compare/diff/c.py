"""Compares C by top-level declaration, and then line by line."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain

from phasediff.compare.diff.align import Likeness, Moved, Paired, align, placed
from phasediff.compare.diff.bulk import diff_in_bulk
from phasediff.compare.diff.collect import Collector
from phasediff.compare.diff.lines import Hunk, Lines, change_title, token_changes, tokens_of
from phasediff.compare.diff.marks import UNTITLED, mark, numbered
from phasediff.compare.diff.origins import first_known
from phasediff.compare.diff.origins.c import COrigins
from phasediff.compare.diff.renaming import Renaming, unnumbered
from phasediff.compare.dumps.c import KEYWORDS, Declaration, declaration_at
from phasediff.config.dialect import Dialect
from phasediff.model import SIDES, Difference, SideName
from phasediff.text import one_line

_TYPE = re.compile(rb"\w+_t|char|short|int|long|float|double|signed|unsigned|void|bool|_Bool")
_CAST = re.compile(rb"\(\s*(?:(?:const|struct|unsigned|signed|long) )*\w+\s*\**\s*\)(?=\s*[\w(\"'&*~!-])")
_NEAR = 2_000  # bytes of the neighbours, in which to find a line number
_BRACKETS = {b"(", b")"}


def diff_c(
    texts: Sequence[bytes], sides: Sequence[Sequence[Declaration]], collector: Collector, dialect: Dialect
) -> None:
    """Takes the reference's and the candidate's C, and the declarations of each."""
    places = [_places(declarations, collector) for declarations in sides]
    _CDiff(texts, collector, dialect).run(sides[0], sides[1], places[0])
    ours, theirs = map(_spacing, texts, sides, places)
    # What stands between two declarations is marked, unless the reference has the same beside one of them.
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


def diff_c_in_bulk(texts: Sequence[bytes], lines: Lines, collector: Collector, dialect: Dialect) -> None:
    """Reads only the declarations that hold a difference which is titled."""
    diff_in_bulk(lines, _CDiff(texts, collector, dialect).label_in_whole, collector, dialect.temporaries)


def _spacing(
    code: bytes, declarations: Sequence[Declaration], places: Sequence[object]
) -> list[tuple[object, bytes, object]]:
    spaces, position = [], 0
    for declaration in declarations:
        start = code.index(declaration.text, position)
        spaces.append(code[position:start])
        position = start + len(declaration.text)
    return list(zip([None, *places], [*spaces, code[position:]], [*places, None], strict=True))


def _places(declarations: Sequence[Declaration], collector: Collector) -> Sequence[object]:
    """A directive's name may hold a directory or a line number."""
    names = ((each.kind, each.name.encode(errors="replace")) for each in declarations)
    return numbered((kind, collector.plain(name) if kind.startswith("#") else name) for kind, name in names)


class _CDiff:
    def __init__(self, texts: Sequence[bytes], collector: Collector, dialect: Dialect) -> None:
        self._origins = {side: COrigins(text, collector) for side, text in zip(SIDES, texts, strict=True)}
        self._collector = collector
        self._dialect = dialect
        self._renaming = Renaming(dialect.temporaries, collector)

    def run(
        self, left: Sequence[Declaration], right: Sequence[Declaration], places: Sequence[object]
    ) -> None:
        likeness: Likeness[Declaration] = Likeness(
            exact=lambda declaration: declaration.text,
            blurred=lambda declaration: unnumbered(declaration.text, self._dialect.temporaries),
            weaker=(_identity, _without_name),
            identity=_identity,
            same=lambda ours, theirs: ours.text == theirs.text,
        )
        missing: list[tuple[Declaration, int]] = []  # each with its mark
        extra: list[tuple[Declaration, int]] = []
        for step, following in placed(align(left, right, likeness)):
            if isinstance(step, Paired):
                lines = Lines(
                    left[step.left].text, right[step.right].text, self._collector, places[step.left]
                )
                lines.compare(self._renaming, partial(self._label, left[step.left], right[step.right], None))
            elif isinstance(step, Moved):
                title, held = "C declarations are in another order", mark(places[step.left], *step)
                self._collector.add(title, partial(self._describe_move, left, right, step), [held])
            else:
                at = max(0, following)
                near = b"\n".join(each.text for each in left[max(0, at - 1) : at + 1])[:_NEAR]
                missing += [(left[index], mark(places[index])) for index in step.left]
                for theirs in map(right.__getitem__, step.right):
                    extra.append((theirs, self._collector.mark(places[at : at + 1], b"", theirs.text, near)))
        for side, unmatched in zip(SIDES, (missing, extra), strict=True):
            for declaration, marks in _with_their_prototypes(unmatched):
                self._report_whole(declaration, side, marks)
        self._renaming.finish()

    def label_in_whole(self, lines: Lines, hunk: Hunk) -> tuple[str, Callable[[], Difference]]:
        ours, theirs = (
            declaration_at(lines.left, hunk.left.start),
            declaration_at(lines.right, hunk.right.start),
        )
        return self._label(ours, theirs, (1, 1), lines, hunk)

    def _label(
        self, ours: Declaration, theirs: Declaration, firsts: tuple[int, int] | None, lines: Lines, hunk: Hunk
    ) -> tuple[str, Callable[[], Difference]]:
        """`firsts` say where in the C the lines start, unless that is where the declarations do."""
        left, right = firsts or (ours.line, theirs.line)
        left, right = left + hunk.left.start, right + hunk.right.start

        def describe() -> Difference:
            places = [(self._origins["reference"], ours, left), (self._origins["candidate"], theirs, right)]
            if hunk.kind == "extra":
                places.reverse()
            origin = first_known(origins.of(declaration, line) for origins, declaration, line in places)
            return lines.describe(hunk, _path(ours), f"line {left} of the reference's C", origin)

        if helper := self._dialect.c_helper(ours.name):
            return f"C helper {helper} differs", describe
        old, new = map(b"\n".join, lines.of(hunk))
        return self._title(old, new, hunk), describe

    def _title(self, old: bytes, new: bytes, hunk: Hunk) -> str:
        if hunk.moved:
            return "C lines are in another order"
        if hunk.kind != "changed":
            tokens = tokens_of(old or new)
            if not tokens:
                return "C layout differs"
            declared = tokens[tokens.index(b"=") - 1] if b"=" in tokens else b""
            if self._general(declared or b";") == "temporary":
                return f"C temporary is {hunk.kind}"
            return f"C line starting `{self._general(tokens[0])}` is {hunk.kind}"
        old, new = (unnumbered(text, self._dialect.temporaries) for text in (old, new))
        if old == new:
            return "C uses another temporary"
        changes = token_changes(old, new)
        if not changes:
            return "C layout differs"
        if all(_BRACKETS.issuperset(run) for run in chain(*changes)):
            return "C parentheses differ"
        ours, theirs = changes[0]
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
        return f"C {change_title(ours, theirs, self._general)}"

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

    def _report_whole(self, declaration: Declaration, side: SideName, marks: list[int]) -> None:
        texts = (declaration.text, b"") if side == "reference" else (b"", declaration.text)
        lines = Lines(*texts, self._collector)
        hunk = Hunk(range(len(lines.left)), range(len(lines.right)))
        if helper := self._dialect.c_helper(declaration.name):
            subject = f"helper {helper}"
        elif declaration.kind == "#include" and declaration.name.startswith("<"):
            subject = _path(declaration)
        else:
            subject = declaration.kind

        def describe() -> Difference:
            note = f"line {declaration.line} of the {side}'s C"
            return lines.describe(hunk, _path(declaration), note, self._origins[side].of(declaration))

        self._collector.add(f"C {subject} is {hunk.kind}", describe, marks)

    def _describe_move(
        self, left: Sequence[Declaration], right: Sequence[Declaration], move: Moved
    ) -> Difference:
        ours, theirs = left[move.left], right[move.right]
        note = f"from line {ours.line} of the reference's C to line {theirs.line} of the candidate's"
        places = _standing(left, move.left), _standing(right, move.right)
        return Difference(
            "moved", _path(ours), *places, "", self._origins["reference"].of(ours).line, note=note
        )


def _with_their_prototypes(marked: list[tuple[Declaration, int]]) -> Iterator[tuple[Declaration, list[int]]]:
    """A function's prototype comes and goes with it."""
    prototypes: dict[str, list[int]] = {each.name: [] for each, _ in marked if each.kind == "function"}
    for each, held in marked:
        if each.kind == "prototype" and each.name in prototypes:
            prototypes[each.name].append(held)
    for each, held in marked:
        if each.kind != "prototype" or each.name not in prototypes:
            yield each, [held, *(prototypes[each.name] if each.kind == "function" else ())]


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
    # A directive names itself once: the number of a `#line` may well recur in its path.
    count = 1 if declaration.kind.startswith("#") else -1
    heading = declaration.text.partition(b"\n")[0].replace(declaration.name.encode(), b"", count)
    return heading, declaration.text.count(b"\n")


def _without_casts(text: bytes) -> list[bytes]:
    return [token for token in tokens_of(_CAST.sub(b"", text)) if token not in _BRACKETS]
