"""Names that a release offered, and that nothing here uses any more. moves.py leads to them."""

import shutil
from collections.abc import Mapping, Sequence

from phasediff.config.settings import Phase
from phasediff.suite.gates import minimums_of, shortfalls
from phasediff.suite.run import Run
from phasediff.system.digests import file_digest


class Tool:
    def __init__(self, name: str, env: Mapping[str, str]) -> None:
        self._path = shutil.which(name, path=env.get("PATH")) or name

    def identity(self) -> str:
        return file_digest(self._path)


def missed_minimums(run: Run, phases: Sequence[Phase]) -> list[str]:
    return [] if run.shard else shortfalls(run, minimums_of(phases))
