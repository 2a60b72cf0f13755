"""The options that the commands and the pytest plugin share, and where the configuration is looked for.

The plugin imports this in every pytest run, so it stays light.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from phasediff.errors import PhasediffError

FILE_NAME = "phasediff.toml"

# By name, as argparse takes them.
SHARED_OPTIONS: dict[str, dict[str, Any]] = {
    "phase": {"action": "append", "metavar": "P", "help": "compare only this phase; repeatable"},
    "config": {"type": Path, "metavar": "FILE", "help": "read this instead of the nearest phasediff.toml"},
    "language": {"metavar": "NAME", "help": "the language profile"},
    "reference": {"metavar": "CMD", "help": "the trusted compiler"},
    "candidate": {"metavar": "CMD", "help": "the compiler under test"},
    "root": {"action": "append", "type": Path, "metavar": "DIR", "help": "add a module root"},
    "timeout": {"type": float, "metavar": "SECONDS", "help": "the limit for one compiler call"},
    "no-cache": {"action": "store_true", "help": "neither read nor write cached outcomes"},
    "no-warm": {"action": "store_true", "help": "start a new process for every call"},
    "no-ledger": {"action": "store_true", "help": "show known gaps as the failures they are"},
    "replay": {"type": Path, "metavar": "FILE", "help": "take the reference's outcomes from a recording"},
    "shard": {"metavar": "I/N", "help": "run the Ith of N parts of the corpus"},
    "json": {"type": Path, "metavar": "FILE", "help": "write the results as JSON"},
    "html": {"type": Path, "metavar": "FILE", "help": "write a self-contained HTML report"},
    "markdown": {"type": Path, "metavar": "FILE", "help": "write a Markdown summary"},
    "annotations": {"action": "store_true", "help": "print annotations for GitHub Actions"},
}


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

    def find_a_language(self) -> bool:
        """Whether they name a language, or lead to a configuration."""
        return bool(self.language or self.config or find_config(Path.cwd()))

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
