"""The files that make up a Milk Tea compiler, and those that go with a program."""

from __future__ import annotations

import io
import os
import re
import sys
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from phasediff.config.source import Source
from phasediff.running.command import read_script

STAGE0 = "phasediff_oracles.milktea.stage0"
_PLATFORMS = ("linux", "windows", "wasm")
# What mtc looks for in the directory of a source file and in each one above it.
_LOOKED_UP = ("package.toml", "std", ".mt-lint.yml")
# These find too much rather than too little: a match inside a comment or a heredoc only lengthens the key.
_IMPORT = re.compile(rb"import[\s\\]+(\w+(?:\s*\.\s*\w+)*)")
_INCLUDE = re.compile(rb"""\binclude\s*c?["<]([^">\n\0]+)""")
_FOREIGN_INPUT = re.compile(rb"""(?:^|\r)\s*(?:compiler_flag\b|link\s*c?"(?!(?:m|c|dl|rt|pthread)"))""", re.M)


def compiler_home(command: Sequence[str]) -> Path | None:
    """The tree of the Ruby mtc that this command runs."""
    script = read_script(command)
    if not script or script.runtime != "ruby":
        return None
    home = Path(script.target).resolve().parent.parent
    return home if (home / "lib" / "milk_tea.rb").is_file() else None


def compiler_source(command: Sequence[str], env: Mapping[str, str]) -> Source | None:
    if home := compiler_home(command):
        core = home / "lib" / "milk_tea" / "core"
        # Only the formatter and the editor tools use these.
        unused = ("pretty_printer", "pretty_printer.rb", "cst.rb")
        errors = r"raise_sema_error\b|raise[ (](error\(|(Lex|Parse|Semantic)Error\b)"
        return Source((str(core),), tuple(str(core / name) for name in unused), errors)
    stage0 = _stage0_directory(command, env)
    return Source((str(stage0),)) if stage0 else None


def preload(command: Sequence[str], env: Mapping[str, str]) -> list[str] | None:
    if home := compiler_home(command):
        return [str(home / "lib"), "milk_tea"]
    return [f"{STAGE0}.main"] if _stage0_directory(command, env) else None


def compiler_files(command: Sequence[str], env: Mapping[str, str]) -> list[Path] | None:
    if home := compiler_home(command):
        files = [home / name for name in ("lib", "std", "config", "Gemfile.lock", "package.toml")]
        files += _search_path(env, "RUBYLIB")
    elif stage0 := _stage0_directory(command, env):
        files = [stage0]
    else:
        return None
    return files + _search_path(env, "MILK_TEA_MODULE_ROOT")


def _search_path(env: Mapping[str, str], name: str) -> list[Path]:
    return [Path(entry) for entry in env.get(name, "").split(os.pathsep) if entry]


def _stage0_directory(command: Sequence[str], env: Mapping[str, str]) -> Path | None:
    script = read_script(command, env)
    if not script or not script.is_module or script.target != STAGE0:
        return None
    for entry in _search_path(env, "PYTHONPATH"):
        if (entry / "phasediff_oracles").is_dir():
            return entry.joinpath(*STAGE0.split("."))
    # Another interpreter may have another copy installed.
    is_ours = Path(script.interpreter[0]).parent == Path(sys.executable).parent
    is_ours = is_ours and Path(script.interpreter[0]).resolve() == Path(sys.executable).resolve()
    return Path(__file__).parent / "stage0" if is_ours else None


def program_files(program: Path, roots: Sequence[Path], *, headers: bool) -> list[Path] | None:
    """Every path that mtc may read or look for. None for package dependencies and foreign libraries."""
    all_roots = _module_roots(program.parent, tuple(roots))
    if all_roots is None:
        return None
    pending = list(_variants(program))
    sources = {str(source): source for source in pending}
    directories = dict.fromkeys(map(str, all_roots))
    while pending:
        source = str(pending.pop())
        if not os.access(source, os.F_OK):
            continue
        text = _read(source)
        if headers and _FOREIGN_INPUT.search(text):
            return None
        directory = source.rpartition("/")[0] or "/"
        directories[directory] = None
        found = [path for name in _IMPORT.findall(text) for path in _module_files(name, all_roots)]
        if headers:
            found += _header_files(text, (Path(directory), *all_roots))
        for path in found:
            if str(path) not in sources:
                sources[str(path)] = path
                pending.append(path)
    return [*sources.values(), *_looked_up(str(program.parent), *directories)]


def _read(name: str) -> bytes:
    try:
        with io.FileIO(name) as file:
            return file.readall()
    except OSError:
        return b""


def _module_roots(directory: Path, given: tuple[Path, ...]) -> tuple[Path, ...] | None:
    roots = list(given)
    for ancestor, manifest, std in _ancestors(directory):
        if os.access(std, os.F_OK):
            roots.append(ancestor)
        if os.access(manifest, os.F_OK):
            try:
                package = tomllib.loads(_read(str(manifest)).decode())
                source_root = ancestor / package.get("package", {}).get("source_root", "src")
            except (ValueError, TypeError, AttributeError):
                return None
            if package.get("dependencies") or package.get("build", {}).get("assets"):
                return None
            roots += [ancestor, Path(os.path.normpath(source_root))]
    return tuple(roots)


# What follows only spells paths and reads nothing, so it can be remembered.


@lru_cache(maxsize=1024)
def _ancestors(directory: Path) -> list[tuple[Path, Path, Path]]:
    return [(above, above / "package.toml", above / "std") for above in (directory, *directory.parents)]


@lru_cache(maxsize=1024)
def _looked_up(*directories: str) -> list[Path]:
    lineage = {above for directory in map(Path, directories) for above in (directory, *directory.parents)}
    return [above / name for above in sorted(lineage) for name in _LOOKED_UP]


@lru_cache(maxsize=4096)
def _variants(source: Path) -> list[Path]:
    stem = source.stem
    if stem.endswith(tuple(f".{platform}" for platform in _PLATFORMS)):
        stem = stem.rpartition(".")[0]
    names = [f"{stem}.mt", *(f"{stem}.{platform}.mt" for platform in _PLATFORMS)]
    return list(dict.fromkeys([source, *(source.parent / name for name in names)]))


@lru_cache(maxsize=4096)
def _module_files(name: bytes, roots: tuple[Path, ...]) -> list[Path]:
    relative = "/".join(part.strip() for part in name.decode().split(".")) + ".mt"
    return [path for root in roots for path in _variants(root / relative)]


def _header_files(text: bytes, directories: Sequence[Path]) -> Iterator[Path]:
    for name in map(os.fsdecode, _INCLUDE.findall(text)):
        for directory in directories:
            yield Path(os.path.normpath(directory / name))
