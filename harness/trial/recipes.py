"""A generated file ends with a comment from which its tree and its expected result can be made again."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import replace

from phasediff.config.language import Language
from phasediff.config.sample import Sample
from phasediff.config.settings import Config

_LABEL = "phasediff recipe: "


def with_recipe(language: Language, sample: Sample) -> bytes:
    """The entry file as it is written for people. At the end, the comment moves no line or column."""
    text = sample.files[sample.entry]
    if not (sample.recipe and sample.recipe.isprintable() and language.line_comment and text.endswith(b"\n")):
        return text
    return text + _marker(language) + sample.recipe.encode() + b"\n"


def has_recipe(language: Language, text: bytes) -> bool:
    return b"\n" + _marker(language) in text


def recover(config: Config, text: bytes) -> Sample | None:
    """The sample behind a generated file, unless the file was edited or the generator has changed."""
    if not has_recipe(config.language, text):
        return None
    program, _, recipe = text.rpartition(_marker(config.language))
    sample = rebuild(config.language, recipe.decode(errors="replace").strip())
    return sample if sample and sample.files[sample.entry] == program else None


def rebuild(language: Language, recipe: str) -> Sample | None:
    """The sample that a recipe stands for, with its tree; None if this version cannot make it."""
    generator = language.generator()
    if generator is None:
        return None
    try:
        source, seed, enabled, base = json.loads(recipe)["derived"]
    except (ValueError, KeyError, TypeError, RecursionError):
        return generator.rebuild(recipe)
    valid = generator.rebuild(base) if source in language.derivations() else None
    return valid and derive(language, source, valid, seed, frozenset(enabled))


def derive(
    language: Language, source: str, valid: Sample, seed: int, enabled: frozenset[str]
) -> Sample | None:
    """Apply one of the profile's derivations, and note how in the recipe."""
    derived = language.derivations()[source](valid, seed, enabled)
    if derived is None:
        return None

    def smaller() -> Iterator[Sample]:
        for base in valid.smaller() if valid.smaller else ():
            if found := derive(language, source, base, seed, enabled):
                yield found

    recipe = valid.recipe and json.dumps({"derived": [source, seed, sorted(enabled), valid.recipe]})
    return replace(derived, origin=source, recipe=recipe, smaller=smaller)


def _marker(language: Language) -> bytes:
    return f"{language.line_comment} {_LABEL}".encode()
