"""Draws passages from Hypothesis, so that the fewer its choices, the smaller the program."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from hypothesis import reject
from hypothesis.strategies import SearchStrategy

from phasediff.config.sample import Sample
from phasediff_oracles.milktea.generator.passages import Passage, assembled, whole
from phasediff_oracles.milktea.generator.repair import Valid

if TYPE_CHECKING:
    from hypothesis.internal.conjecture.data import ConjectureData

_ALMOST_ALWAYS = 1 - 1e-6  # Hypothesis cannot shrink a choice that is certain
_ANOTHER_PASSAGE = 0.1
# Hypothesis favours small numbers, which would make the same few programs in every run.
_SEEDS = 2**24, 2**32
# A part is drawn as its position past _END, which ends the list. Hypothesis mixes the literals of local code
# into its integers, so this is a number that none should spell.
_END = 23 * 1151
_MAX_PARTS = 2000  # any more are always kept


class Programs(SearchStrategy[Sample]):
    def __init__(self, allowed: frozenset[str], sample: Callable[[Valid, list[Passage]], Sample]) -> None:
        super().__init__()
        self._allowed, self._sample = allowed, sample

    def __repr__(self) -> str:
        return "programs('milktea')"

    def do_draw(self, data: ConjectureData) -> Sample:
        passages: list[Passage] = []
        with _untraced():
            # `target` works from the last choice back, so it first tries one more passage.
            while data.draw_boolean(_ANOTHER_PASSAGE if passages else _ALMOST_ALWAYS):
                passages.append(self._passage(data, len(passages)))
            return self._sample(assembled(passages, self._allowed) or reject(), passages)

    def _passage(self, data: ConjectureData, position: int) -> Passage:
        """A new one counts through all its parts. The shrinker then deletes runs of them, as of any list."""
        seed, part = data.draw_integer(*_SEEDS), _part(data, likely=1)
        if not part:
            # A run opens with many seeds that keep nothing. One empty program is enough.
            reject()
        parts, kept, missing = len(whole(seed, self._allowed, position)[1]), set(), 0
        while part:
            kept.add(part - 1)
            while missing in kept:
                missing += 1
            part = _part(data, likely=missing + 1 if missing < min(parts, _MAX_PARTS) else 0)
        positions = [at for at in range(parts) if at in kept or at >= _MAX_PARTS]
        return Passage(seed, positions if len(positions) < parts else None)


def _part(data: ConjectureData, likely: int) -> int:
    weights = {_END + likely: _ALMOST_ALWAYS}
    return data.draw_integer(_END, _END + _MAX_PARTS, weights=weights, shrink_towards=_END) - _END


@contextmanager
def _untraced() -> Iterator[None]:
    """After a failure, Hypothesis on Python 3.11 traces every line, which slows drawing many times over."""
    tracer = sys.gettrace()
    if not getattr(tracer, "__module__", "").startswith("hypothesis."):
        yield
        return
    sys.settrace(None)
    try:
        yield
    finally:
        sys.settrace(tracer)
