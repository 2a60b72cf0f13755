"""The options that the commands and the pytest plugin share, and where the configuration is looked for.

The plugin imports this in every pytest run, so it stays light.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from phasediff.errors import PhasediffError

FILE_NAME = "phasediff.toml"


@dataclass(frozen=True)
class Flags:
    """What the command line says over the configuration file."""

    config: Path | None = None
    language: str | None = None
    reference: str | None = None
    candidate: str | None = None
    roots: tuple[Path, ...] = ()
    timeout: float | None = None
    no_cache: bool = False
    no_warm: bool = False
    replay: Path | None = None

    def words(self) -> tuple[str, ...]:
        """Those that change a result, as they would be typed."""
        names = ("config", "language", "reference", "candidate", "timeout", "replay")
        given = [(name, getattr(self, name)) for name in names] + [("root", root) for root in self.roots]
        return tuple(word for name, value in given if value is not None for word in (f"--{name}", str(value)))


def find_config(start: Path) -> Path | None:
    for directory in (start, *start.parents):
        if (directory / FILE_NAME).is_file():
            return directory / FILE_NAME
        pyproject = directory / "pyproject.toml"
        if pyproject.is_file() and b"[tool.phasediff" in pyproject.read_bytes() and read_toml(pyproject):
            return pyproject
    return None


def read_toml(file: Path) -> dict[str, Any]:
    import tomllib

    from phasediff.config.table import Table

    try:
        data = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise PhasediffError(f"cannot read {file}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise PhasediffError(f"{file} is not UTF-8; save it as UTF-8") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise PhasediffError(f"{file} is not valid TOML: {error}") from None
    if file.name == "pyproject.toml":
        return dict(Table(data, str(file)).table("tool").table("phasediff").data)
    return data
