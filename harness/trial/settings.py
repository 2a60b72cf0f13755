"""The [fuzz] table."""

from dataclasses import dataclass, replace
from typing import Annotated

from phasediff.config.keys import FLAG, SECONDS, TEXT, TEXTS, WORDS, Words, keys_of, number
from phasediff.config.settings import Config
from phasediff.config.tree_sitter import packaged_grammar
from phasediff.errors import unknown


def _installed(package: str) -> str:
    packaged_grammar(package)
    return package


@dataclass(frozen=True)
class FuzzSettings:
    sources: Annotated[Words, TEXTS("Where programs come from; by default all that are available")] = ()
    hazards: Annotated[bool, FLAG("Also generate what the language's compiler is known to get wrong")] = False
    without: Annotated[Words, TEXTS("Features and hazards that are never generated")] = ()
    command: Annotated[Words, WORDS("An outside generator; it prints one program for each {seed}")] = ()
    grammar: Annotated[str, TEXT("A Lark grammar from which to generate programs")] = ""
    tree_sitter: Annotated[str, TEXT.then(_installed)("A grammar's package, to mutate and reduce by")] = ""
    timeout: Annotated[float, SECONDS("Seconds for one call; generated programs are small")] = 20.0
    run_mutants: Annotated[bool, FLAG("Also run mutated programs, which may do anything")] = False
    reduce_seconds: Annotated[float, number()("Seconds to reduce one failure under pytest")] = 120.0
    disregard: Annotated[frozenset[str], TEXTS.then(frozenset)("Ids of causes not to report")] = frozenset()


def read_fuzz_settings(config: Config) -> FuzzSettings:
    table = config.fuzz
    defaults = FuzzSettings(timeout=min(FuzzSettings.timeout, config.limits.timeout))
    settings = replace(defaults, **table.read(keys_of(FuzzSettings)))
    if "command" in table.data and not any("{seed}" in word for word in settings.command):
        raise table.error("command", "must pass {seed} to the generator, or no program could be made again")
    known = ("valid", *config.language.derivations(), "mutation", "command", "grammar")
    for name in settings.sources:
        if name not in known:
            raise table.error("sources", unknown("source", name, known))
    return settings
