"""Reads a small Milk Tea program back into the generator's tree, so that hazards' tests can be put to it.

It knows what the witnesses use and no more, and expects names such as the generator gives: v1, f2, S1.
"""

import re

from milktea_reader.declarations import Declarations
from milktea_reader.expressions import Expressions
from milktea_reader.statements import Statements
from phasediff_oracles.milktea.generator.build.names import POOLS
from phasediff_oracles.milktea.generator.tree.output import PRINTF
from phasediff_oracles.milktea.generator.tree.program import Program, Spelling
from phasediff_oracles.milktea.generator.tree.types import VOID

AWKWARD = {"BUFSIZ", "memcpy", "auto", "a__", "__", "main_f1"}


class Reader(Declarations, Statements, Expressions):
    def __init__(self, text):
        self.paragraphs = [each.splitlines() for each in re.findall(r"(?m)^\S.*\n(?: .*\n)*", text)]
        self.words, self.scope, self.result = [], {}, VOID
        self.types, self.declarations, self.functions = {}, {}, {}
        self.looks_ahead = False


def read(files):
    """The imported module's names get numbers of their own."""
    texts = {
        name: re.sub(r"(?m)^#.*\n|^import .*\n|public ", "", text.decode()) for name, text in files.items()
    }
    first, main = texts.get("first.mt", ""), texts["main.mt"].replace(PRINTF + "\n", "")
    # Only their bodies matter to the hazards of concurrent code.
    main = re.sub(r"\b(async|parallel) ", "", main).replace("function start", "function main")
    first = re.sub(r"\b([CISfg]\d)\b", r"\g<1>00", first)
    text = first + re.sub(r"\bfirst\.(\w+)", r"\g<1>00", main)
    # Only as a member is `or` a name.
    awkward = sorted(AWKWARD.intersection(re.findall(r"\w+", text))) + ["or"] * (".or\n" in text)
    spellings = []
    for number, word in enumerate(awkward, 900):
        text = re.sub(rf"\b{word}\b", f"x{number}", text)
        kinds = [kind for kind, pool in POOLS.items() if word in pool]
        spellings.append(Spelling(f"§x{number}", word, kinds[0] if kinds else "colliding-names"))
    text = re.sub(r"(?m)^const LENGTH.*\n", "", text)
    reader = Reader(re.sub(r"\b([A-Za-z]\d+)\b", r"§\1", text.replace("LENGTH", "")))
    declarations = reader.program()
    imported = tuple(f"§{name}00" for name in re.findall(r"\bfirst\.(\w+)", main)[:1])
    return Program(tuple(declarations), tuple(spellings), imported, reader.looks_ahead, "LENGTH" in main)
