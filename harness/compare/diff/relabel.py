"""Gives the candidate's labels and values the numbers that they have in the reference's listing.

Names are exchanged one for one, so a jump or an operand that really changed still differs afterwards.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate

from phasediff.compare.diff.align import pair_by_key
from phasediff.compare.diff.lines import Stretch, stretches
from phasediff.compare.diff.marks import without_digits
from phasediff.compare.dumps.listing import Notation, Part

Names = dict[bytes, bytes]  # the reference's for each of the candidate's
Pair = tuple[bytes, bytes]

_NAME = b"\0"
_QUOTE = ord('"')
_FRESH = b"00000000"  # makes a number that no listing has
# The worth of finding two names at the same place. A definition outweighs any number of wrong uses.
# Lines of metadata look alike, as do equal constants, so the code that refers to them decides.
_AMONG_ALIKE, _DOUBTFUL, _USE, _DEFINITION = 1, 1 << 20, 1 << 21, 1 << 60


class Named:
    """A part, cut at its made-up names."""

    def __init__(self, part: Part, notation: Notation) -> None:
        self.part, self._notation = part, notation
        self._pieces = notation.made_up.split(part.text.replace(_NAME, b"\1"))
        self.names = self._pieces[1::2]

    @property
    def is_constant(self) -> bool:
        return self._notation.is_constant(self.part)

    @cached_property
    def blurred(self) -> bytes:
        """The text without the numbers of its names, and without the spaces that align its comments."""
        pieces = self._pieces.copy()
        pieces[1::2] = [name if name[0] == _QUOTE else _stem(name) for name in self.names]
        pieces[2::2] = [_NAME + piece for piece in pieces[2::2]]
        return b"".join(pieces).translate(None, b" \t")

    @cached_property
    def content(self) -> bytes | None:
        """Of a constant, without its name."""
        return (self.blurred.partition(_NAME + b":")[2] or self.blurred.strip()) if self.is_constant else None

    @cached_property
    def lines(self) -> list[bytes]:
        return self.blurred.splitlines()

    @cached_property
    def firsts(self) -> list[int]:
        """For each line, and for the end, how many names come before."""
        return [0, *accumulate(line.count(_NAME) for line in self.lines)]

    @cached_property
    def definitions(self) -> set[int]:
        notation, after = self._notation, self._pieces[2::2]
        found = {at for at, piece in enumerate(after) if piece.startswith(notation.defining)}
        if notation.heading.strip() and (start := self.part.text.find(notation.heading)) >= 0:
            heading = self.part.text[: self.part.text.find(b"\n", start)]
            named = self.names[: len(notation.made_up.findall(heading))]
            found |= {at for at, name in enumerate(named) if name[0] in notation.local_starts}
        return found

    def renamed(self, local: Mapping[bytes, bytes], shared: Mapping[bytes, bytes]) -> bytes:
        names = [local.get(name) or shared.get(name, name) for name in self.names]
        if names == self.names or _NAME in self.part.text:
            return self.part.text
        pieces = self._pieces.copy()
        pieces[1::2] = names
        return b"".join(pieces)


class Relabelling:
    def __init__(self, reference: Sequence[Part], candidate: Sequence[Part], notation: Notation) -> None:
        self._notation = notation
        self._left, self._right = (
            [Named(part, notation) for part in side] for side in (reference, candidate)
        )
        headers = (part.text for part in (*reference[:1], *candidate[:1]))
        self._types = {name for text in headers for name in notation.types.findall(text)}
        self.pairs = dict(sorted(_paired(self._left, self._right).items()))  # of parts, by index
        self._local: dict[int, Names] = {}
        shared: dict[Pair, int] = {}
        twins = _twins(self._left) | _twins(self._right)
        for ours, theirs in self.pairs.items():
            local: dict[Pair, int] = {}
            is_alike = reference[ours].kind == "metadata" or self._left[ours].content in twins
            most = _AMONG_ALIKE if is_alike else _DEFINITION
            for pair, worth in _sightings(self._left[ours], self._right[theirs]):
                votes = local if pair[0][0] in notation.local_starts else shared
                votes[pair] = votes.get(pair, 0) + min(worth, most)
            self._local[theirs] = self._elected(local, self._right[theirs].names)
        self._shared = self._elected(shared, (name for named in self._right for name in named.names))
        self._pair_by_use(twins)

    def _pair_by_use(self, twins: Collection[bytes]) -> None:
        """Only the code that uses them tells equal constants apart."""
        left, right = (
            {at: self._notation.spelt(named.part) for at, named in enumerate(side) if named.content in twins}
            for side in (self._left, self._right)
        )
        found = pair_by_key(left, {at: self._shared.get(name, name) for at, name in right.items()})
        taken = set(found.values())
        kept = {ours: theirs for ours, theirs in self.pairs.items() if theirs not in taken}
        self.pairs = dict(sorted((kept | found).items()))

    def text(self, index: int) -> bytes:
        """Of one of the candidate's parts, with the reference's names."""
        return self._right[index].renamed(self._local.get(index, {}), self._shared)

    def changes(self, index: int, line: bytes | None = None) -> list[Pair]:
        """The reference's and the candidate's name wherever they differ in that part, or in a line of it."""
        local, shared = self._local.get(index, {}), self._shared
        names = self._right[index].names if line is None else self._notation.made_up.findall(line)
        found = ((local.get(name) or shared.get(name), name) for name in names)
        return [(old, new) for old, new in found if old and not old.endswith(_FRESH)]

    def _elected(self, votes: Mapping[Pair, int], used: Iterable[bytes]) -> Names:
        """Only the names that change. One with no counterpart makes way for the one that takes its number."""
        names: Names = {}
        taken = set()
        for old, new in sorted(votes, key=votes.__getitem__, reverse=True):
            if new not in names and old not in taken and (old == new or self._may_rename(old, new)):
                names[new] = old
                taken.add(old)
        names |= {name: name + _FRESH for name in taken.difference(names).intersection(used)}
        return {new: old for new, old in names.items() if new != old}

    def _may_rename(self, old: bytes, new: bytes) -> bool:
        return _stem(old) == _stem(new) and old[0] != _QUOTE and old not in self._types


def _stem(name: bytes) -> bytes:
    """`.str` is the first of `.str.1` and `.str.2`."""
    return without_digits(name).rstrip(b".")


def _twins(side: Sequence[Named]) -> set[bytes]:
    counts = Counter(named.content for named in side)
    return {content for content, count in counts.items() if content and count > 1}


def _paired(left: Sequence[Named], right: Sequence[Named]) -> dict[int, int]:
    """By content first, since a symbol's own name may be a number that has shifted."""
    pairs: dict[int, int] = {}
    for key in (
        lambda named: named.blurred.lstrip(),
        lambda named: named.content,
        lambda named: None if named.is_constant else named.part[:2],
        lambda named: (named.part.kind, without_digits(named.part.name.encode()), len(named.lines)),
        lambda named: named.blurred.replace(named.part.name.encode(), b""),
    ):
        taken = set(pairs.values())
        pairs |= pair_by_key(
            {at: key(named) for at, named in enumerate(left) if at not in pairs},
            {at: key(named) for at, named in enumerate(right) if at not in taken},
        )
    return pairs


def _sightings(ours: Named, theirs: Named) -> Iterator[tuple[Pair, int]]:
    """The names that stand at the same place on both sides, each pair with what it is worth."""
    if not ours.names or not theirs.names:
        return
    if ours.blurred == theirs.blurred:
        yield from _at_same_place(ours, theirs, range(len(ours.names)), 0)
        return
    found = list(stretches(ours.lines, theirs.lines))
    doubtful = _slidable(found, ours.lines, theirs.lines)
    for stretch in found:
        for left, right in zip(stretch.left, stretch.right, strict=True) if stretch.is_paired else ():
            span, other = (range(*named.firsts[at : at + 2]) for named, at in ((ours, left), (theirs, right)))
            if len(span) != len(other):
                span = span[: min(1, len(other))]
            for pair, worth in _at_same_place(ours, theirs, span, other.start - span.start):
                yield pair, _DOUBTFUL if left in doubtful else worth
    # A definition that nothing uses has no other evidence, should its neighbour take its counterpart.
    for stretch in found:
        if shift := len(stretch.right) - len(stretch.left):
            yield from _slid(ours, theirs, stretch, shift, doubtful)


def _slid(
    ours: Named, theirs: Named, gap: Stretch, shift: int, doubtful: set[int]
) -> Iterator[tuple[Pair, int]]:
    """The first names of the lines before a gap, as they would be paired if the gap came before them."""
    left = gap.left.stop - 1
    while (right := left + gap.right.stop - gap.left.stop) >= 0 and left + min(shift, 0) in doubtful:
        if ours.lines[left] == theirs.lines[right] and _NAME in ours.lines[left]:
            yield (ours.names[ours.firsts[left]], theirs.names[theirs.firsts[right]]), 0
        left -= 1


def _at_same_place(ours: Named, theirs: Named, span: range, shift: int) -> Iterator[tuple[Pair, int]]:
    defined = ours.definitions
    for at in span:
        yield (ours.names[at], theirs.names[at + shift]), _DEFINITION if at in defined else _USE


def _slidable(found: Sequence[Stretch], left: Sequence[bytes], right: Sequence[bytes]) -> set[int]:
    """The reference's lines that could as well be paired otherwise, as among equal lines beside a gap."""
    doubtful = set()
    for gap in (stretch for stretch in found if not stretch.is_paired):
        for lines, span in ((left, gap.left), (right, gap.right)):
            for inside, outside, at, step in (
                (span.stop - 1, span.start - 1, gap.left.start - 1, -1),
                (span.start, span.stop, gap.left.stop, 1),
            ):
                while span and 0 <= outside < len(lines) and lines[inside] == lines[outside]:
                    doubtful.add(at)
                    inside, outside, at = inside + step, outside + step, at + step
    return doubtful
