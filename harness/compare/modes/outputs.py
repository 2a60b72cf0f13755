"""What every looser comparison is given."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from phasediff.compare.diff.collect import Collector, single
from phasediff.compare.diff.explain import read_each, read_trees
from phasediff.compare.diff.marks import Rewrite
from phasediff.compare.diff.raw import byte_difference
from phasediff.compare.dumps.c import split_declarations
from phasediff.compare.dumps.node import Node
from phasediff.compare.dumps.read import TREE_FORMATS
from phasediff.config.language import Language
from phasediff.config.settings import Config, Phase
from phasediff.errors import PhasediffError
from phasediff.model import SIDES, Explanation, Recompile


@dataclass(frozen=True)
class Outputs:
    """Both sides' normalised output for one program. `damage` is checked before any mode sees it."""

    reference: bytes
    candidate: bytes
    source: bytes
    phase: Phase
    config: Config
    language: Language
    recompile: Recompile
    file: str = ""
    anonymous: Rewrite = bytes  # takes this machine's directories out of a text

    @property
    def options(self) -> Mapping[str, Any]:
        """The phase's `options` table."""
        return self.phase.comparison.options

    @property
    def trees(self) -> tuple[Node, Node]:
        """The reference's and the candidate's."""
        if self.phase.format not in TREE_FORMATS or isinstance(self._trees, Explanation):
            raise PhasediffError(f"the output of the {self.phase.name} phase is not a tree")
        return self._trees

    def collector(self) -> Collector:
        return Collector(self.source, self.file, self.anonymous)

    def damage(self) -> Explanation | None:
        """No mode may pass a dump that is empty, truncated or unreadable, even if both are alike."""
        if self.phase.format in ("diagnostics", "run"):
            return None  # silence is an answer there
        dumps = zip(SIDES, (self.reference, self.candidate), strict=True)
        empty = [side for side, dump in dumps if not dump or dump.isspace()]
        if len(empty) == 2:
            raise PhasediffError(
                f"both outputs are empty, which {self.phase.comparison.mode} mode cannot pass"
            )
        if empty:
            return single(byte_difference(self.reference, self.candidate, f"the {empty[0]}'s dump is empty"))
        read: object = self._trees if self.phase.format in TREE_FORMATS else None
        if self.phase.format == "c":
            read = read_each(self.reference, self.candidate, split_declarations)
        return read if isinstance(read, Explanation) else None

    @cached_property
    def _trees(self) -> tuple[Node, Node] | Explanation:
        return read_trees(
            self.phase.format, self.reference, self.candidate, self.language.dialect(), to_judge=True
        )
