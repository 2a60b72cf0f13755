"""Compares assembly and LLVM IR by function, once their labels and values are numbered alike."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from operator import sub

from phasediff.compare.diff.align import Likeness, Moved, align
from phasediff.compare.diff.bulk import diff_in_bulk, is_vast
from phasediff.compare.diff.collect import Collector
from phasediff.compare.diff.lines import Hunk, Lines, tokens_of
from phasediff.compare.diff.marks import UNTITLED, mark, numbered, without_digits
from phasediff.compare.diff.origins import Origin, first_known
from phasediff.compare.diff.origins.listing import ListingOrigins
from phasediff.compare.diff.relabel import Pair, Relabelling
from phasediff.compare.diff.renaming import TITLE, summary
from phasediff.compare.diff.text import Vocabulary, line_title
from phasediff.compare.dumps.listing import Notation, Part, part_at
from phasediff.model import Difference
from phasediff.text import joined, printable

_METADATA = "debug information or other metadata differs"
_COMMENT = "a comment differs"
_REGISTER = "another register is used"
_NUMBER = re.compile(rb"\d{1,18}")
_MOST_NAMED = 2_000_000  # bytes of a listing that is relabelled however many of its lines differ


def diff_listings(reference: bytes, candidate: bytes, notation: Notation, collector: Collector) -> None:
    _ListingDiff(reference, candidate, notation, collector).run()


class _ListingDiff:
    def __init__(self, reference: bytes, candidate: bytes, notation: Notation, collector: Collector) -> None:
        self._texts, self._notation, self._collector = (reference, candidate), notation, collector
        self._whole = Lines(reference, candidate, collector)
        self._origins = [ListingOrigins(text, notation, collector) for text in self._texts]
        self._words = Vocabulary(collector.source, b"")
        self._left = self._origins[0].parts

    @property
    def _right(self) -> list[Part]:
        return self._origins[1].parts

    def run(self) -> None:
        names = self._relabelled()
        if names is None:
            diff_in_bulk(self._whole, self._label_in_whole, self._collector, self._notation.made_up)
            return
        places = numbered((part.kind, part.name) for part in self._left)
        for ours, theirs in names.pairs.items():
            self._compare(self._left[ours], theirs, names)
        self._add_unpaired(names, places)
        self._add_moves(names, places)
        self._add_renaming(names, places)

    def _relabelled(self) -> Relabelling | None:
        """None if too much differs: before that work in a long listing, or after it."""
        whole = self._whole
        differs_vastly = is_vast(whole.left, whole.right)
        if differs_vastly and len(self._texts[0]) > _MOST_NAMED:
            return None
        names = Relabelling(self._left, self._right, self._notation)
        renamed = map(names.text, range(len(self._right)))
        return None if differs_vastly and is_vast(whole.left, b"".join(renamed).splitlines()) else names

    def _compare(self, ours: Part, index: int, names: Relabelling) -> None:
        collector, theirs, renamed = self._collector, self._right[index], names.text(index)
        if ours.text == renamed:
            return
        lines = self._whole.part(ours.start, ours.text, renamed)
        shown = Lines(ours.text, theirs.text, collector)

        def describe(hunk: Hunk) -> Difference:
            line = b"".join(shown.of(hunk)[1][:1])
            aliases = (
                f"the candidate's {new} is the reference's {old}"
                for old, new in self._spelt(names.changes(index, line))
            )
            note = next(aliases, "") if shown.of(hunk)[0] == [line] else ""
            return self._describe(ours, theirs, shown, hunk, note)

        for hunk in lines.hunks(self._notation.made_up):
            old, new = map(b"\n".join, lines.of(hunk))
            if hunk.kind == "changed" and old.split() == new.split() and shown.of(hunk)[1] != [new]:
                # A longer number leaves less space before a comment.
                collector.hold(TITLE, lines.marks(hunk))
                continue
            if not hunk.left.start and not (old + new).strip() and len(self._left) != len(self._right):
                # The blank lines before a symbol come and go with its neighbours.
                collector.hold(UNTITLED, lines.marks(hunk))
                continue
            title = self._title(ours, lines, hunk)
            group = title if title in (_METADATA, _COMMENT) else None
            collector.add(title, partial(describe, hunk), lines.marks(hunk), minor=bool(group), group=group)

    def _label_in_whole(self, whole: Lines, hunk: Hunk) -> tuple[str, Callable[[], Difference]]:
        part = part_at(self._left, hunk.left.start)

        def describe() -> Difference:
            origin = self._origins[0].of(part, part.text.splitlines(), hunk.left.start - part.start)
            return whole.describe(
                hunk, _path(part), f"line {hunk.left.start + 1} of the reference's output", origin
            )

        return self._title(part, whole, hunk), describe

    def _title(self, part: Part, lines: Lines, hunk: Hunk) -> str:
        notation = self._notation
        old, new = map(b"\n".join, lines.of(hunk))
        if part.kind == "metadata":
            return _METADATA
        left, right = old, new
        for title, pattern, blank in (
            (_COMMENT, notation.comment, b""),
            (_METADATA, notation.remark, b""),
            (_REGISTER, notation.register, b"%"),
        ):
            left, right = pattern.sub(blank, left), pattern.sub(blank, right)
            if left.split() == right.split() and old.split() != new.split():
                return title
        own = tokens_of(b" ".join(notation.own_words.findall(old + b"\n" + new))) if old and new else ()
        return line_title(hunk, lines, partial(self._words.general, own=own))

    def _describe(self, ours: Part, theirs: Part, lines: Lines, hunk: Hunk, note: str = "") -> Difference:
        sides = [(0, ours, lines.left, hunk.left.start), (1, theirs, lines.right, hunk.right.start)]
        if hunk.kind == "extra":
            sides.reverse()
        origin = first_known(self._origins[side].of(part, text, at) for side, part, text, at in sides)
        where = f"line {ours.start + hunk.left.start + 1} of the reference's output"
        return lines.describe(hunk, _path(ours), joined(note, where), origin)

    def _origin(self, side: int, part: Part) -> Origin:
        return self._origins[side].of(part, part.text.splitlines(), 0)

    def _add_unpaired(self, names: Relabelling, places: Sequence[object]) -> None:
        collector = self._collector
        for at, part in enumerate(self._left):
            if at not in names.pairs:
                collector.add(
                    _unpaired(part, "missing"), partial(self._describe_whole, 0, part), [mark(places[at])]
                )
        counterparts = {theirs: ours for ours, theirs in names.pairs.items()}
        previous = None
        for at, part in enumerate(self._right):
            if at in counterparts:
                previous = places[counterparts[at]]
            else:
                held = collector.mark(previous, b"", names.text(at))
                collector.add(_unpaired(part, "extra"), partial(self._describe_whole, 1, part), [held])

    def _describe_whole(self, side: int, part: Part) -> Difference:
        text = part.text.strip(b"\r\n")
        lines = Lines(b"" if side else text, text if side else b"", self._collector)
        hunk = Hunk(range(len(lines.left)), range(len(lines.right)))
        return lines.describe(hunk, _path(part), "", self._origin(side, part))

    def _add_moves(self, names: Relabelling, places: Sequence[object]) -> None:
        ours = list(names.pairs)
        theirs = sorted(ours, key=names.pairs.__getitem__)
        if ours == theirs:
            return
        step = next(
            (step for step in align(ours, theirs, Likeness(int, int)) if isinstance(step, Moved)), None
        )
        at = (
            ours[step.left]
            if step
            else next(one for one, other in zip(ours, theirs, strict=True) if one != other)
        )
        part = self._left[at]
        standing = _standing(self._left, at), _standing(self._right, names.pairs[at])
        moved = Difference("moved", _path(part), *standing, "", self._origin(0, part).line)
        order = mark(tuple(places[at] for at in theirs))
        self._collector.add("functions or variables are in another order", lambda: moved, [order])

    def _add_renaming(self, names: Relabelling, places: Sequence[object]) -> None:
        changes = {ours: found for ours, theirs in names.pairs.items() if (found := names.changes(theirs))}
        if not changes:
            return
        first = next(iter(changes))
        ours, theirs = self._left[first], self._right[names.pairs[first]]
        lines = Lines(ours.text, theirs.text, self._collector)
        old, new = changes[first][0]
        left, right = (
            next((at for at, line in enumerate(side) if name in self._notation.made_up.findall(line)), 0)
            for name, side in ((old, lines.left), (new, lines.right))
        )
        shown = self._describe(ours, theirs, lines, Hunk(range(left, left + 1), range(right, right + 1)))
        pairs = list(dict.fromkeys(pair for found in changes.values() for pair in found))
        note = summary(self._spelt(pairs), sum(map(len, changes.values())))
        marks = [mark(places[at], _shifts(found)) for at, found in changes.items()]
        self._collector.add(TITLE, lambda: replace(shown, kind="renamed", note=note), marks, minor=True)

    def _spelt(self, pairs: Sequence[Pair]) -> list[tuple[str, str]]:
        notation = self._notation
        sigils = (notation.sigil if old[0] in notation.local_starts else b"" for old, _ in pairs)
        return [
            (printable(sigil + old), printable(sigil + new))
            for sigil, (old, new) in zip(sigils, pairs, strict=True)
        ]


def _shifts(pairs: Sequence[Pair]) -> object:
    """Alike when the numbers of both sides move together."""
    ours, theirs = (b" ".join(names) for names in zip(*pairs, strict=True))
    left, right = (list(map(int, _NUMBER.findall(names))) for names in (ours, theirs))
    return without_digits(theirs), list(map(sub, right, left)) if len(left) == len(right) else theirs


def _unpaired(part: Part, kind: str) -> str:
    subject = {"function": "function", "variable": "variable or constant"}.get(part.kind, "line")
    return _METADATA if part.kind == "metadata" else f"a {subject} is {kind}"


def _standing(parts: Sequence[Part], index: int) -> str:
    return f"after {_path(parts[index - 1])}" if index else "first"


def _path(part: Part) -> str:
    return f"{part.kind}[{printable(part.name[:200])}]" if part.name else part.kind
