"""The kinds of mutation. Many leave a program valid, and the others try the compiler's refusals."""

from __future__ import annotations

import random
import re
from collections.abc import Callable

from phasediff.fuzz.scene import Scene, margin_of, phrases_in
from phasediff.reduce.syntax import Edit, Text, Token, replacing

_BOUNDARIES = [b"%d" % (2**bits + step) for bits in (0, 7, 8, 15, 16, 31, 32, 63, 64) for step in (-1, 0)]
_ODD = [bytes([code]) for code in b"\t \n\\\"'#{}()[]_.,:;?!@$`0xe-"] + ["é".encode()]


def _word(scene: Scene) -> Edit:
    before, token, after = scene.token()
    own = [other.text for other in scene.text.tokens if other.kind == token.kind]
    return replacing(
        [token], scene.chance.choice(own) if scene.chance.random() < 0.25 else scene.word(before, after)
    )


def _word_everywhere(scene: Scene) -> Edit:
    """Such as one type for another."""
    before, token, after = scene.token()
    if token.kind != "name" or before == b"\n":
        raise IndexError
    is_phrase = scene.chance.random() < 0.5
    new = (
        scene.chance.choice(scene.vocabulary.phrases.get(before, ()))
        if is_phrase
        else scene.word(before, after)
    )
    return replacing(scene.text.names[token.text], new)


def _modifier(scene: Scene) -> Edit:
    """A word that may begin such a line comes or goes."""
    first, second, *_ = [*scene.block().header[:2], None]
    assert first
    if second and second.kind == "name" and scene.chance.random() < 0.25:
        return [(first.start, second.start, b"")]
    word = scene.chance.choice(scene.vocabulary.between.get((b"\n", first.text), ()))
    return [(first.start, first.start, word + b" ")]


def _phrase(scene: Scene) -> Edit:
    lead, start, end = scene.phrase()
    return [(start, end, scene.chance.choice(scene.vocabulary.phrases.get(lead, ())))]


def _own_phrase(scene: Scene) -> Edit:
    (_, start, end), (_, first, last) = scene.phrase(), scene.phrase()
    return [(start, end, scene.text.data[first:last])]


def _borrowed_phrase(scene: Scene) -> Edit:
    place, source = scene.block(), scene.block(scene.donor)
    lead, old = scene.chance.choice(list(phrases_in(place.header)))
    offered = list(phrases_in(source.header))
    new = scene.chance.choice([phrase for other, phrase in offered if other == lead or lead in b"=(,"])
    piece, changes = scene.borrow(scene.donor.data[new[0].start : new[-1].end], source, place)
    return [*changes, (old[0].start, old[-1].end, piece)]


def _nested_phrase(scene: Scene) -> Edit:
    """A phrase goes inside another, in the place of one of its names or numbers."""
    lead, start, end = scene.phrase()
    outer = scene.chance.choice(scene.vocabulary.phrases.get(scene.chance.choice((lead, b"=")), ()))
    hole = scene.chance.choice(list(re.finditer(rb"\b\w+\b(?![(\[])", outer)))
    return [(start, end, outer[: hole.start()] + scene.text.data[start:end] + outer[hole.end() :])]


def _splice(scene: Scene) -> Edit:
    """Statements of the donor, with all that they need, go before one of the program's."""
    source = scene.block(scene.donor)
    place = scene.block(where=lambda block: bool(block.indent) == bool(source.indent))
    family = next(each for each in scene.donor.families() if any(block is source for block in each))
    run = [block for block in family if block.start >= source.start][: scene.chance.choice((1, 1, 2, 4, 8))]
    lines = b"".join(scene.donor.lines_at(block, margin_of(scene.text, place)) for block in run[:-1] or run)
    piece, changes = scene.borrow(lines, source, place)
    return [*changes, (place.start, place.start, piece)]


def _enclose(scene: Scene) -> Edit:
    """Statements go inside one of the donor's, such as a loop."""
    source = scene.block(scene.donor, lambda block: block.indent and block.children)
    place = scene.block(where=lambda block: block.indent)
    family = next(each for each in scene.text.families() if any(block is place for block in each))
    run = [block for block in family if block.start >= place.start][: scene.chance.choice((1, 2, 99))]
    inner = source.children[0]
    inner = inner.children[0] if inner.children and scene.chance.random() < 0.6 else inner
    margin = margin_of(scene.text, place)
    frame, changes = scene.borrow(scene.donor.lines_at(source, margin), source, place)
    lines = frame.splitlines(keepends=True)
    depth = scene.donor.data.count(b"\n", source.start, inner.start)
    body = [scene.text.lines_at(block, margin + b" " * (inner.indent - source.indent)) for block in run]
    # The originals stay as well, since later lines may need what they define or return.
    return [*changes, (place.start, place.start, b"".join([*lines[:depth], *body, *lines[depth:]]))]


def _rearrange(scene: Scene) -> Edit:
    """A block is dropped, doubled, moved or copied."""
    block, place = scene.block(), scene.block()
    copy = (place.start, place.start, scene.text.lines_at(block, margin_of(scene.text, place)))
    double = (block.start, block.start, scene.text.data[block.start : block.end])
    return scene.chance.choice((replacing([block]), [double], [copy], [copy, *replacing([block])]))


def _items(scene: Scene) -> Edit:
    """An argument, a parameter or an element is dropped, doubled or added."""
    header = scene.block().header
    text, chance = scene.text, scene.chance
    first, last = chance.choice([pair for pair in text.groups() if text.tokens[pair[0]] in header])
    items = [text.data[start:end] for start, end in text.items(first, last)]
    at = chance.randint(0, len(items))
    new = chance.choice([*items, chance.choice(scene.vocabulary.phrases.get(b"(", ()))])
    items[at : at + chance.randint(0, 1)] = [new] * chance.randint(0, 1)
    return [(text.tokens[first].end, text.tokens[last].start, b", ".join(items))]


def _repair(scene: Scene) -> Edit:
    """The line that was refused goes, so that the later phases see the rest."""
    lines = scene.text.data.splitlines(keepends=True)[: scene.host.complaint]
    at = sum(map(len, lines)) - 1
    return replacing([[block for block in scene.text.all_blocks() if block.start <= at < block.end][-1]])


def _character(scene: Scene) -> Edit:
    _, token, _ = scene.token()
    at = scene.chance.randint(token.start, token.end)
    return [(at, at + scene.chance.randint(0, 1), scene.chance.choice([*_ODD, *scene.literals, b""]))]


def _replace_token(scene: Scene) -> Edit:
    """With another of its kind, which often leaves the program valid."""
    chance, text = scene.chance, scene.text
    token = _any_token(chance, text)
    others = [
        other.text for other in chance.choice((text, text, scene.donor)).tokens if other.kind == token.kind
    ]
    return [
        (token.start, token.end, chance.choice(_BOUNDARIES if token.kind == "number" else others or [b""]))
    ]


def _drop_or_double_token(scene: Scene) -> Edit:
    chance, text = scene.chance, scene.text
    token = _any_token(chance, text)
    return [(token.start, token.end, chance.choice((b"", token.text + b" " + token.text)))]


def _splice_group(scene: Scene) -> Edit:
    chance, text = scene.chance, scene.text
    donor = chance.choice((text, scene.donor))
    first, last = (text.tokens[index] for index in chance.choice(text.groups()))
    opening, closing = (donor.tokens[index] for index in chance.choice(donor.groups()))
    return [(first.end, last.start, donor.data[opening.end : closing.start])]


def _splice_block(scene: Scene) -> Edit:
    """A block of either program goes before one of this program, or in its place."""
    chance, text = scene.chance, scene.text
    donor = chance.choice((text, scene.donor))
    place = chance.choice(list(text.all_blocks()))
    # Declarations belong at the top, and statements below it.
    alike = [block for block in donor.all_blocks() if bool(block.indent) == bool(place.indent)]
    lines = donor.lines_at(chance.choice(alike), text.data[place.start : place.start + place.indent])
    return [(place.start, chance.choice((place.start, place.end)), lines)]


def _drop_block(scene: Scene) -> Edit:
    chance, text = scene.chance, scene.text
    block = chance.choice(list(text.all_blocks()))
    return [(block.start, block.end, b"")]


def _any_token(chance: random.Random, text: Text) -> Token:
    return chance.choice([token for token in text.tokens if token.kind not in ("newline", "comment")])


# Each raises IndexError where the programs have no part of its kind.
EDITS: dict[str, Callable[[Scene], Edit]] = {
    "word": _word,
    "word everywhere": _word_everywhere,
    "modifier": _modifier,
    "phrase": _phrase,
    "own phrase": _own_phrase,
    "borrowed phrase": _borrowed_phrase,
    "nested phrase": _nested_phrase,
    "splice": _splice,
    "enclose": _enclose,
    "rearrange": _rearrange,
    "items": _items,
    "repair": _repair,
    "character": _character,
    "any token": _replace_token,
    "any block": _splice_block,
    "any group": _splice_group,
    "drop block": _drop_block,
    "drop token": _drop_or_double_token,
}
