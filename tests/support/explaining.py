"""Short ways to ask for the explanation of two outputs."""

from phasediff.compare.diff.explain import explain
from phasediff.config.language import Language
from phasediff_oracles.milktea.profile import PROFILE


def as_bytes(text):
    return text if isinstance(text, bytes) else text.encode()


def explained(reference, candidate, format="sexpr", *, source="", milktea=False, file=""):
    language = PROFILE if milktea else Language()
    reference, candidate = as_bytes(reference), as_bytes(candidate)
    assert reference != candidate
    return explain(format, reference, candidate, source=as_bytes(source), language=language, file=file)


def only(*args, **options):
    """The one difference."""
    explanation = explained(*args, **options)
    assert explanation.count == 1, explanation.differences
    return explanation.differences[0]
