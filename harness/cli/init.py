import glob
import json
import os
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

import click

from phasediff.cli.options import command, option, shared
from phasediff.cli.schema import SCHEMA_NAME, schema_text
from phasediff.compare.dumps.survey import survey
from phasediff.config.corpus import find_programs
from phasediff.config.language import Language, load_language, profiles
from phasediff.config.load import FILE_NAME, Flags, load_config
from phasediff.config.settings import Config
from phasediff.errors import PhasediffError
from phasediff.running.compiler import Compiler
from phasediff.suite.doctor import sample_dump
from phasediff.text import inert

_PHASE = """
# One table for each phase, in order. {{file}} is the program.
[phases.parse]
args = {args}
format = "{format}"  # sexpr, json, tree, text, c, diagnostics or run
"""
_USUAL_ARGS = ("parse {file}", "{file}")


@command
def init(
    language: Annotated[str | None, option("The language profile; guessed from the files here.", "NAME")],
    reference: Annotated[str | None, shared("reference")],
    candidate: Annotated[str | None, shared("candidate")],
    corpus: Annotated[tuple[str, ...], option("The programs to compare; repeatable.", "GLOB")],
    args: Annotated[
        str | None, option("What makes a compiler with no profile print a dump.", "'ARGS {file}'")
    ],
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
    if args and profile.name:
        raise PhasediffError(f"--args: the {profile.name} profile has its own phases")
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
    text = "\n".join(lines) + "\n"
    draft = config.with_name(f".{config.name}.new")
    try:
        if not profile.name:
            text += _phase(draft, text, (args,) if args else _USUAL_ARGS, can_run=bool(reference))
        _drafted(draft, text)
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


def _drafted(draft: Path, text: str) -> Config:
    draft.write_text(text, encoding="utf-8")
    return load_config(Flags(config=draft))


def _phase(draft: Path, top: str, choices: tuple[str, ...], *, can_run: bool) -> str:
    """The tables for a phase and its dialect, from the first of these arguments that gives a dump."""
    for args in choices if can_run else ():
        config = _drafted(draft, top + _PHASE.format(args=_quoted(args), format="text"))
        # The compiler may be unbuilt and the corpus unwritten, which `doctor` will say.
        with suppress(PhasediffError), closing(Compiler(config, config.side("reference"))) as compiler:
            if sample := sample_dump(compiler, config.phases[0], find_programs(config)):
                program, dump = sample
                click.echo(f"The format is that of the reference's output for {inert(program.name)}.")
                found = survey(dump, program.path.read_bytes(), config.language.dialect())
                phase = _PHASE.format(args=_quoted(args), format=found.format if found else "text")
                return f"{phase}\n{found.table()}" if found and found.keys else phase
    return _PHASE.format(args=_quoted(choices[0]), format="sexpr")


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
