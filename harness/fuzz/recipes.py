"""A generated file ends with a comment from which its tree and its expected result can be made again."""

from __future__ import annotations

from phasediff.config.settings import Config
from phasediff.fuzz.sample import Sample
from phasediff.fuzz.sources import Sources
from phasediff.language import Language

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
    if not has_recipe(config.language, text) or config.language.generator() is None:
        return None
    program, _, recipe = text.rpartition(_marker(config.language))
    sample = Sources(config, ("valid",)).rebuild(recipe.decode(errors="replace").strip())
    return sample if sample and sample.files[sample.entry] == program else None


def _marker(language: Language) -> bytes:
    return f"{language.line_comment} {_LABEL}".encode()
