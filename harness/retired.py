"""Names that a release offered, and that nothing here uses any more. moves.py leads to them."""

import shutil
from collections.abc import Mapping

from phasediff.system.digests import file_digest


class Tool:
    def __init__(self, name: str, env: Mapping[str, str]) -> None:
        self._path = shutil.which(name, path=env.get("PATH")) or name

    def identity(self) -> str:
        return file_digest(self._path)
