import glob
import json
import os
from pathlib import Path
from typing import Annotated

import click

from phasediff.cli.options import command, option, shared
from phasediff.cli.schema import SCHEMA_NAME, schema_text
from phasediff.config.language import Language, load_language, profiles
from phasediff.config.load import FILE_NAME, Flags, load_config
from phasediff.errors import PhasediffError

_PHASES_EXAMPLE = """
# One table for each phase, in order. {file} is the program.
[phases.parse]
args = "parse {file}"
format = "sexpr"  # sexpr, json, text, c, diagnostics or run
"""


@command
def init(
    language: Annotated[str | None, option("The language profile; guessed from the files here.", "NAME")],
    reference: Annotated[str | None, shared("reference")],
    candidate: Annotated[str | None, shared("candidate")],
    corpus: Annotated[tuple[str, ...], option("The programs to compare; repeatable.", "GLOB")],
    config: Annotated[Path, option("Write this file.", "FILE", default=FILE_NAME)],
    force: Annotated[bool, option("Replace the file if it exists.")],
    schema: Annotated[bool, option(f"Only write {SCHEMA_NAME}, as after an upgrade.")],
) -> None:
    """Write a phasediff.toml for this directory, and beside it the schema by which editors complete it."""
    schema_file = config.with_name(SCHEMA_NAME)
    if schema:
        schema_file.write_text(schema_text())
        click.echo(f"Wrote {schema_file}.")
        return
    if config.exists() and not force:
        raise PhasediffError(f"{config} exists; edit it, or pass --force to replace it")
    project = config.absolute().parent
    profile = load_language(language) if language else _likeliest_language(project, corpus)
    patterns = list(corpus) or _corpus_patterns(project, profile.suffix or ".src")

    lines = [
        f"#:schema ./{SCHEMA_NAME}",
        *([f"language = {_quoted(profile.name)}"] if profile.name else []),
        f"corpus = [{', '.join(map(_quoted, patterns))}]",
        *(['roots = ["."]  # where imports are looked for'] if profile.name else []),
        "",
        "[reference]",
        f"command = {_quoted(reference or 'path/to/reference')}",
        "",
        "[candidate]",
        f"command = {_quoted(candidate or 'path/to/candidate')}",
        '# build = "make"  # run first, and again whenever what it reads changes',
        '# sources = ["src"]',
    ]
    text = "\n".join(lines) + "\n" + ("" if profile.name else _PHASES_EXAMPLE)
    draft = config.with_name(f".{config.name}.new")
    draft.write_text(text, encoding="utf-8")
    try:
        load_config(Flags(config=draft))
        draft.replace(config)
    finally:
        draft.unlink(missing_ok=True)
    schema_file.write_text(schema_text())

    click.echo(f"Wrote {config}:\n\n{text}")
    if profile.name and not language:
        click.echo("The language is a guess. If it is wrong, add --force --corpus 'DIR/*.SUFFIX'.")
    if not (reference and candidate):
        click.echo("Fill in the commands under [reference] and [candidate].")
    click.echo(
        "Next: `phasediff doctor` tries the set-up, and `phasediff check` or `pytest -n auto` compares."
    )


def _likeliest_language(project: Path, corpus: tuple[str, ...]) -> Language:
    """A port's tree holds C beside its own language, so any profile with more phases comes first."""
    suffixes = {Path(pattern).suffix for pattern in corpus} - {""}
    suffixes = suffixes or {file.suffix for file in _visible_files(project)}
    return next((profile for profile in profiles() if profile.suffix in suffixes), Language())


def _corpus_patterns(project: Path, suffix: str) -> list[str]:
    tops = {
        file.parts[0] if len(file.parts) > 1 else ""
        for file in _visible_files(project)
        if file.suffix == suffix
    }
    patterns = [
        f"{glob.escape(top)}/**/*{suffix}" if top else f"*{suffix}" for top in sorted(tops - {"build"})
    ]
    return patterns or [f"corpus/**/*{suffix}"]


def _visible_files(project: Path) -> list[Path]:
    files = []
    for directory, subdirectories, names in os.walk(project):
        subdirectories[:] = [
            name
            for name in subdirectories
            if not name.startswith(".") and not Path(directory, name, "pyvenv.cfg").exists()
        ]
        files += [Path(directory, name).relative_to(project) for name in names]
    return files


def _quoted(text: str) -> str:
    # JSON's escapes are a subset of TOML's.
    return json.dumps(text, ensure_ascii=False)
