"""Decides whether two trees are equal under the options of structural mode."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from hashlib import blake2b

from phasediff.compare.dumps.node import Headless, Node, Value, canonical_atom, same_bytes
from phasediff.config.comparison import Comparison
from phasediff.errors import PhasediffError

# With a wildcard, each item of an unordered list may have to be tried against each of the other's.
MOST_TRIALS = 250_000
DEEPEST_TRIALS = 100

# A value, the kind of the node that holds it, and its field or index there.
_Held = tuple[Value, str, str | int | None]


def pair_by_key(
    left: Mapping[int, Hashable], right: Mapping[int, Hashable]
) -> tuple[list[tuple[int, int]], list[int], list[int]]:
    """Pairs of indices whose keys are equal, then the rest of each side. None matches nothing."""
    waiting = defaultdict(list)
    for index in reversed(list(right)):
        waiting[right[index]].append(index)
    pairs, unmatched = [], []
    for index, key in left.items():
        if key is not None and waiting[key]:
            pairs.append((index, waiting[key].pop()))
        else:
            unmatched.append(index)
    return pairs, unmatched, sorted(index for indices in waiting.values() for index in indices)


class Equivalence:
    def __init__(self, comparison: Comparison, *, is_json: bool) -> None:
        self._is_json = is_json
        self._ignore = frozenset(comparison.ignore)
        self._unordered = frozenset(comparison.unordered)
        self._wildcard = comparison.wildcard.encode()
        self._digests: dict[tuple[int, int], bytes] = {}
        self._trial_depth = 0

    def ignores(self, kind: str, key: str) -> bool:
        return key in self._ignore or f"{kind}.{key}" in self._ignore

    def is_wildcard(self, value: Value) -> bool:
        return value == self._wildcard

    def is_unordered(self, node: Node, holder: str, key: str | int | None) -> bool:
        """A list is named by its field, by its own kind, or as `.` if it is the root."""
        return node.kind in self._unordered or self._is_named(holder, key)

    def _is_named(self, holder: str, key: str | int | None) -> bool:
        return ("." if key is None else key) in self._unordered or f"{holder}.{key}" in self._unordered

    def as_compared(self, node: Node, other: Node, holder: str, key: str | int | None) -> Node:
        """The first symbol of a list is an item if it faces a wildcard, or if the list is a set of them."""
        faces_wildcard = self._wildcard and self._wildcard in (node.parts.head, other.parts.head)
        if faces_wildcard or (self._unordered and self._is_named(holder, key) and not node.fields):
            return Headless.of(node)
        return node

    def holds(self, left: Value, right: Value, key: int | None = None) -> bool:
        pending: list[Iterator[tuple[_Held, Value]]] = [iter([((left, "", key), right)])]
        while pending:
            pair = next(pending[-1], None)
            if pair is None:
                pending.pop()
                continue
            (ours, holder, place), theirs = pair
            if same_bytes(ours, theirs) or self.is_wildcard(ours) or self.is_wildcard(theirs):
                continue
            if isinstance(ours, Node) and isinstance(theirs, Node):
                inner = self._inner_pairs(ours, theirs, holder, place)
                if inner is None:
                    return False
                pending.append(inner)
            elif not self._same_atom(ours, theirs):
                return False
        return True

    def _same_atom(self, left: Value, right: Value) -> bool:
        if isinstance(left, Node) or isinstance(right, Node):
            return False
        return canonical_atom(left, self._is_json) == canonical_atom(right, self._is_json)

    def _inner_pairs(
        self, left: Node, right: Node, holder: str, key: str | int | None
    ) -> Iterator[tuple[_Held, Value]] | None:
        """What must be equal for two nodes to be, or None if they cannot be."""
        left, right = self.as_compared(left, right, holder, key), self.as_compared(right, left, holder, key)
        if self._outline(left) != self._outline(right):
            return None
        if not self.is_unordered(left, holder, key):
            return zip(self._contents(left), self._values(right), strict=True)
        if any(self.unmatched(left.items, right.items)):
            return None
        return zip(self._fields(left), self._values(right), strict=False)

    def unmatched(self, left: Sequence[Value], right: Sequence[Value]) -> tuple[list[int], list[int]]:
        """The indices on each side that are left over when as many items as possible are paired."""
        pairs, unmatched, spare = pair_by_key(
            *(dict(enumerate(map(self._digest, side))) for side in (left, right))
        )
        if not self._wildcard or not unmatched or not spare:
            return unmatched, spare
        partners = {theirs: ours for ours, theirs in pairs}
        self._trial_depth += 1
        if self._trial_depth > DEEPEST_TRIALS:
            raise PhasediffError(f"with a wildcard, unordered lists can nest {DEEPEST_TRIALS} deep at most")
        tried: dict[tuple[int, int], bool] = {}
        unmatched = [index for index in unmatched if not self._augment(index, (left, right), partners, tried)]
        self._trial_depth -= 1
        return unmatched, [index for index in spare if index not in partners]

    def _augment(
        self,
        start: int,
        lists: tuple[Sequence[Value], Sequence[Value]],
        partners: dict[int, int],
        tried: dict[tuple[int, int], bool],
    ) -> bool:
        """Finds one item a partner, moving others on: a wildcard may have taken the wrong one."""
        left, right = lists
        reached_from: dict[int, int] = {}
        gave_up: dict[int, int] = {}
        queue = [start]
        for ours in queue:
            for theirs in sorted(range(len(right)), key=partners.__contains__):
                if theirs in reached_from:
                    continue
                if (ours, theirs) not in tried:
                    if len(tried) >= MOST_TRIALS:
                        raise PhasediffError(
                            f"with a wildcard, an unordered list can take {MOST_TRIALS:,} trials at most"
                        )
                    tried[ours, theirs] = self.holds(left[ours], right[theirs], ours)
                if not tried[ours, theirs]:
                    continue
                reached_from[theirs] = ours
                if theirs in partners:
                    gave_up[partners[theirs]] = theirs
                    queue.append(partners[theirs])
                    continue
                taken: int | None = theirs
                while taken is not None:
                    partners[taken] = reached_from[taken]
                    taken = gave_up.get(partners[taken])
                return True
        return False

    def _keys(self, node: Node) -> list[str]:
        _, kind, fields, _ = node.parts
        keys = [key for key in fields if not self.ignores(kind, key)] if self._ignore else list(fields)
        return sorted(keys) if self._is_json else keys

    def _outline(self, node: Node) -> tuple[bytes, bool, list[str], int]:
        """All that must be equal but the values. A JSON object's head is one of its fields."""
        return b"" if self._is_json else node.parts.head, node.is_object, self._keys(node), len(node.items)

    def _fields(self, node: Node) -> list[_Held]:
        _, kind, fields, _ = node.parts
        return [(fields[key], kind, key) for key in self._keys(node)]

    def _contents(self, node: Node) -> Iterator[_Held]:
        yield from self._fields(node)
        yield from ((item, "", index) for index, item in enumerate(node.items))

    def _values(self, node: Node) -> Iterator[Value]:
        return (value for value, _, _ in self._contents(node))

    def _digest(self, value: Value) -> bytes:
        """Equal for an unordered list's items if they are equivalent without the help of a wildcard."""
        if isinstance(value, bytes):
            return self._atom_digest(value)
        pending: list[tuple[Node, bool, Iterator[_Held], list[bytes]]] = []
        held: _Held | None = (value, "", 0)
        while True:
            if held is None:
                digest = self._finished(*pending.pop())
            elif isinstance(held[0], bytes):
                digest = self._atom_digest(held[0])
            elif not (digest := self._digests.get((id(held[0].dump), held[0].number), b"")):
                node = self.as_compared(held[0], held[0], *held[1:])
                pending.append((node, self.is_unordered(node, *held[1:]), self._contents(node), []))
            if not pending:
                return digest
            if digest:
                pending[-1][3].append(digest)
            held = next(pending[-1][2], None)

    def _atom_digest(self, atom: bytes) -> bytes:
        return blake2b(canonical_atom(atom, self._is_json), digest_size=16, person=b"atom").digest()

    def _finished(self, node: Node, is_unordered: bool, _: object, digests: list[bytes]) -> bytes:
        if is_unordered:
            first_item = len(digests) - len(node.items)
            digests[first_item:] = sorted(digests[first_item:])
        digest = blake2b(ascii(self._outline(node)).encode() + b"".join(digests), digest_size=16).digest()
        if is_unordered:
            # Otherwise each level of nested unordered lists would hash all those below it again.
            self._digests[id(node.dump), node.number] = digest
        return digest
