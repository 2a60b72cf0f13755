"""`phasediff generate`: write programs with their expected output."""

import random
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import click

from phasediff.cli.options import command, option
from phasediff.config.language import Language, installed_languages, load_language
from phasediff.config.load import Flags, load_config
from phasediff.config.sample import Refused, Runs, SameTree, Sample
from phasediff.errors import PhasediffError
from phasediff.fuzz.sources import Sources
from phasediff.text import counted, inert
from phasediff.trial.recipes import with_recipe
from phasediff.trial.witnesses import lacking_features, left_out, without_features

_MOST_DRAWS = 200  # for one program of one file
_DIRECTORY = click.Path(path_type=Path, file_okay=False)


@command
def generate(
    count: Annotated[int, option("How many programs.", "N", type=click.IntRange(1, 1_000_000), default=10)],
    seed: Annotated[int | None, option("The same seed gives the same programs; random by default.", "S")],
    out: Annotated[Path, option("Where they go.", "DIR", type=_DIRECTORY, default="generated")],
    features: Annotated[str | None, option("Only these, with commas; -NAME leaves one out.", "LIST")],
    hazards: Annotated[bool, option("Also what the language's own compiler is known to get wrong.")],
    source: Annotated[str, option("Or mutation, command, or the profile's own.", "NAME", default="valid")],
    modules: Annotated[bool, option("Allow programs of several files, each in a directory of its own.")],
    list_features: Annotated[bool, option("Only list the names of the features, hazards and sets.")],
    describe: Annotated[bool, option("Only list the features and hazards, and say what each is.")],
    flags: Flags,
) -> None:
    """Write programs, each with its expected standard output in NAME.expected."""
    if not flags.find_a_language():
        flags = replace(flags, language=_only_language())
    config = load_config(flags)
    language = config.language
    if list_features or describe:
        click.echo(inert(_feature_list(language, describe)))
        return
    if lacking := lacking_features(config, (source,)):
        click.echo(left_out(lacking), err=True)
    config = without_features(config, lacking)
    sources = Sources(config, (source,), hazards=hazards, features=(features or "").replace(",", " ").split())
    if seed is None:
        seed = random.randrange(1_000_000)

    out.mkdir(parents=True, exist_ok=True)
    for number in range(1, count + 1):
        sample = _draw(sources, random.Random(f"{seed} {number}"), modules)
        _write(language, sample, out, f"program_{number:04}")
    click.echo(inert(f"wrote {counted(count, 'program')} to {out} (seed {seed})"))


def _draw(sources: Sources, chance: random.Random, modules: bool) -> Sample:
    applies = False
    for _ in range(_MOST_DRAWS):
        sample = sources.sample(chance.getrandbits(32))
        is_derived_or_plain = sources.names in (("valid",), (sample.origin,))
        if is_derived_or_plain and (modules or len(sample.files) == 1):
            return sample
        applies |= is_derived_or_plain
    if not applies:
        raise PhasediffError(f"these features give no program of the source {sources.names[0]!r}")
    raise PhasediffError("these features give no program of one file; pass --modules")


def _write(language: Language, sample: Sample, out: Path, name: str) -> None:
    sample = replace(sample, files={**sample.files, sample.entry: with_recipe(language, sample)})
    if len(sample.files) == 1:
        program = out / f"{name}{Path(sample.entry).suffix}"
        program.write_bytes(sample.files[sample.entry])
    else:
        program = sample.write(out / name)
    match sample.expected:
        case Runs(stdout=stdout):
            program.with_suffix(".expected").write_bytes(stdout)
        case Refused(phase=phase, error=error):
            program.with_suffix(".error").write_text(f"{phase}: {error}\n")
        case SameTree(original=original):
            program.with_suffix(".original").write_bytes(original)


def _feature_list(language: Language, describe: bool) -> str:
    generator = language.generator()
    if generator is None:
        raise PhasediffError("the language's profile has no generator, so it has no features")
    groups = {"features": generator.features, "hazards": generator.hazards}
    sets = {f"the set {name}": members for name, members in language.feature_sets().items()}
    lines = []
    for heading, names in (groups | sets).items():
        if describe and heading in groups:
            lines += [f"{heading}:", *(f"  {name:<28} {language.describe(name)}" for name in sorted(names))]
        else:
            lines.append(f"{heading}: {' '.join(sorted(names))}")
    return "\n".join(lines)


def _only_language() -> str:
    able = [name for name in installed_languages() if load_language(name).generator()]
    if len(able) != 1:
        raise PhasediffError(f"pass --language; those with a generator: {', '.join(able) or 'none'}")
    return able[0]
