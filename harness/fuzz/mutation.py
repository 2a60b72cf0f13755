"""Programs made by changing and splicing others, in any language."""

from __future__ import annotations

import random
from functools import partial

from phasediff.config.corpus import find_programs, module_path
from phasediff.config.sample import Sample
from phasediff.config.settings import Config
from phasediff.errors import PhasediffError
from phasediff.fuzz.edits import EDITS
from phasediff.fuzz.node_edits import NODE_EDITS
from phasediff.fuzz.scene import Parent, Scene
from phasediff.reduce.syntax import Text, apply
from phasediff.trial.settings import read_fuzz_settings

LARGEST_SEED = 64 * 1024
MOST_SEEDS = 2000
# These need no vocabulary.
_UNGUIDED = (*["any token"] * 3, *["any block"] * 2, "any group", "drop block", "drop token")


def mutate(scene: Scene, kind: str) -> bytes | None:
    """The host after one edit of a kind in `EDITS` or `NODE_EDITS`. None if it changed or left nothing."""
    try:
        changed = apply(scene.text.data, (EDITS | NODE_EDITS)[kind](scene))
    except IndexError:
        return None
    return changed if changed != scene.text.data and changed.strip() else None


class Mutator:
    def __init__(self, config: Config) -> None:
        grammar = read_fuzz_settings(config).tree_sitter
        self._read = partial(Text, line_comment=config.language.line_comment, grammar=grammar)
        # Some edits of tokens stay, since they bring in extreme numbers and try the compilers' refusals.
        self._kinds = (
            (*[*NODE_EDITS, "replace node"] * 2, "any token", "drop token") if grammar else _UNGUIDED
        )
        paths = [program.path for program in find_programs(config)]
        paths = [path for path in paths if path.is_file() and 0 < path.stat().st_size <= LARGEST_SEED]
        if not paths:
            raise PhasediffError(
                f"nothing to mutate: no program of the corpus has 1 to {LARGEST_SEED:,} bytes"
            )
        paths = sorted(paths, key=lambda path: path.stat().st_size)[:MOST_SEEDS]
        self._seeds = [(module_path(config, path), path.read_bytes()) for path in paths]

    def sample(self, seed: int) -> Sample:
        chance = random.Random(f"mutation {seed}")
        name, original = chance.choice(self._seeds)
        donor = self._read(chance.choice(self._seeds)[1])
        data, wanted = original, chance.choice((1, 1, 1, 2, 3))
        for _ in range(20):
            scene = Scene(chance, Parent(self._read(data)), Parent(donor))
            if changed := mutate(scene, chance.choice(self._kinds)):
                data, wanted = changed, wanted - 1
            if wanted <= 0 and data != original:
                break
        return Sample({name: data}, name, "mutation", safe_to_run=False)
