"""Applies the declared rules that take noise, such as install paths, out of an output.

In S-expressions, JSON and C, a rule sees only what lies outside string literals, and elsewhere everything.
In any tree, a rule that names a field sees only that field's values.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from phasediff.compare.diff.marks import Rewrite
from phasediff.compare.diff.messages import in_order
from phasediff.compare.dumps.values import on_decoded
from phasediff.config.dialect import Dialect
from phasediff.config.language import Language
from phasediff.config.settings import Config, Phase, Rule
from phasediff.model import Outcome, Status
from phasediff.running.directory import with_contents

Span = tuple[int, int]

# Where one directory has two labels, the earlier wins: a project is often its reference's own tree.
_LABELS = ("<scratch>", "<compiler>", "<program>", "<project>")
_STRING = re.compile(rb'"[^"]*"?')
_QUOTED = rb""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_VALUE = re.compile(rb'"([^"]*)"|([^\s"(),\[\]{}]+)')
_C_LITERAL = re.compile(rb""""(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'|/\*.*?\*/|//[^\n]*""", re.DOTALL)


class Normaliser:
    """Both outputs get the same rewrites, so equal outputs stay equal. `applied` names the rules used."""

    def __init__(self, config: Config, phase: Phase, outcomes: Iterable[Outcome]) -> None:
        self._language = config.language
        self._phase = phase
        self._places = {place for outcome in outcomes for place in outcome.places}
        self.applied: dict[str, None] = {}

    def output(self, outcome: Outcome) -> bytes:
        """What is compared: the dump, a program's standard output, or all that a compiler said."""
        if outcome.status is Status.OK and self._phase.format != "diagnostics":
            return self._dump(outcome.stdout)
        rules = [*self._language.message_rules]
        if not self._phase.warnings:
            rules += self._language.warning_rules
        if self._phase.format == "diagnostics":
            rules += self._phase.normalise
        gap = b"\n" if outcome.stderr and outcome.stdout[-1:] not in b"\n" else b""
        said = self._apply(rules, outcome.stdout + gap + outcome.stderr, "text")
        if self._phase.format != "diagnostics":
            said = self.refusal(said)
        return said if self._phase.ordered else in_order(said, self._language)

    def _dump(self, data: bytes) -> bytes:
        """Of a directory, rules see each file alone. One that saw their names could make two files one."""
        return with_contents(data, lambda each: self._apply(self._phase.normalise, each, self._phase.format))

    def refusal(self, said: bytes) -> bytes:
        """Rules that keep only a part of a dump must not make all refusals alike, so some of it is left."""
        rewritten = self._apply(self._refusal_rules, said, "text")
        return rewritten if rewritten.strip() else said

    @cached_property
    def _labels(self) -> dict[bytes, bytes]:
        places = sorted(self._places, key=_precedence)
        labels = {os.fsencode(path): label.encode() for label, path in places if path != "/"}
        return _from_scratch(places) | labels

    @cached_property
    def _refusal_rules(self) -> list[Rule]:
        """The configuration's. A profile has other rules for messages, and a message has no fields."""
        of_profile = {rule for phase in self._language.phases for rule in phase.normalise}
        return [rule for rule in self._phase.normalise if rule.field is None and rule not in of_profile]

    def program_errors(self, outcome: Outcome) -> bytes:
        """The standard error of a program that was run, whose messages may start with its own path."""
        own_path = Rule("scratch directory in messages", r"^{dir}(?=/)", "{dir}")
        said = self._apply((own_path, *self._phase.normalise), outcome.stderr, "text")
        return said if self._phase.ordered else in_order(said, self._language)

    def anonymous(self, text: bytes) -> bytes:
        """The text with a label for each known directory, wherever it stands. Never for a verdict."""
        return self._without_directories(text) if b"/" in text else text

    @cached_property
    def _without_directories(self) -> Rewrite:
        return self._rewriter(Rule("", r"{dir}(?![\w-])", "{dir}"))

    def _apply(self, rules: Sequence[Rule], data: bytes, output_format: str) -> bytes:
        for rule in rules:
            spans = _open_spans(data, output_format, rule.field, self._language)
            by_value = output_format == "json" and rule.field and self._phase.comparison.mode != "exact"
            rewrite = on_decoded(self._rewriter(rule)) if by_value else self._rewriter(rule)
            rewritten = _rewrite_spans(data, spans, rewrite)
            if rewritten != data:
                self.applied[rule.name] = None
            data = rewritten
        return data

    def _rewriter(self, rule: Rule) -> Rewrite:
        replacement = rule.replace.encode()
        if "{dir}" not in rule.pattern:
            plain = re.compile(rule.pattern.encode(), re.MULTILINE)
            return lambda text: plain.sub(replacement, text)
        pattern = rule.pattern_for(self._labels)

        def labelled(found: re.Match[bytes]) -> bytes:
            return found.expand(replacement.replace(b"{dir}", self._labels.get(found["dir"], b"")))

        return lambda text: re.sub(pattern, labelled, text, flags=re.MULTILINE) if b"/" in text else text


def _from_scratch(places: Sequence[tuple[str, str]]) -> dict[bytes, bytes]:
    """Each directory as a compiler spells it from where it runs, which depends on the machine."""
    starts = [path for label, path in places if label == "<scratch>"]
    spelt = ((os.path.relpath(path, start), label) for start in starts for label, path in places)
    return {
        os.fsencode(path): b"../../.." + label.encode()
        for path, label in spelt
        if label != "<scratch>" and path.strip("./")
    }


def _precedence(place: tuple[str, str]) -> int:
    return -_LABELS.index(place[0])


def _open_spans(data: bytes, output_format: str, field: str | None, language: Language) -> Iterator[Span]:
    """The parts of an output that a rule may change."""
    if output_format == "c":
        quoted = (found.span() for found in _C_LITERAL.finditer(data) if not found[0].startswith(b"/"))
        return _between(quoted, len(data))
    if output_format == "tree" and field:
        return _drawn_values(data, field)
    if output_format not in ("sexpr", "json"):
        return iter([(0, len(data))])
    # Only the dialect knows which quotes end a string; in what it returns, all do.
    masked = (Dialect() if output_format == "json" else language.dialect()).mask_escapes(data)
    if field is None:
        return _between((found.span() for found in _STRING.finditer(masked)), len(data))
    key = rb'"%s"\s*:\s*' if output_format == "json" else rb":%s\s+"
    return _field_values(masked, key % re.escape(field.encode()))


def _between(spans: Iterable[Span], length: int) -> Iterator[Span]:
    position = 0
    for start, end in spans:
        yield position, start
        position = end
    yield position, length


def _field_values(masked: bytes, key: bytes) -> Iterator[Span]:
    quotes = position = 0
    for found in re.finditer(key, masked):
        quotes += masked.count(b'"', position, found.start())
        position = found.start()
        starts_a_word = masked[position - 1 : position] in b" \t\r\n({,"
        if quotes % 2 == 0 and starts_a_word and (value := _VALUE.match(masked, found.end())):
            yield value.span(value.lastindex or 0)


def _drawn_values(data: bytes, field: str) -> Iterator[Span]:
    """In a tree of calls or of indented lines. A field's name inside a string is none."""
    value = rb"%b(?:=|: )(?:(%b)|([^\s,()\[\]{}]+))" % (re.escape(field.encode()), _QUOTED)
    for found in re.finditer(rb"%b|(?<![\w.])%b" % (_QUOTED, value), data):
        if found.lastindex:
            yield (found.start(1) + 1, found.end(1) - 1) if found[1] else found.span(2)


def _rewrite_spans(data: bytes, spans: Iterable[Span], rewrite: Rewrite) -> bytes:
    rewritten = bytearray()
    position = 0
    for start, end in spans:
        rewritten += data[position:start]
        rewritten += rewrite(data[start:end])
        position = end
    rewritten += data[position:]
    return bytes(rewritten)
