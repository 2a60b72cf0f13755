"""Which of mtc 0.4.23's token, AST and IR kinds the default programs reach, and which they miss.

The kinds that exist are the constants of the loaded compiler: PHASEDIFF_MTC_HEAD must end in its bin/mtc.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
from dataclasses import replace
from itertools import chain
from pathlib import Path

from generator_support import default_programs, mtc, on_disk

from phasediff.compare.dumps.kinds import node_kinds

LIST_KINDS = """
require "json"; require "milk_tea"
tables = %i[ONE_CHAR_TOKENS TWO_CHAR_TOKENS THREE_CHAR_TOKENS].map { MilkTea::Lexer.const_get(_1) }
tokens = [MilkTea::KEYWORDS, *tables].flat_map(&:values)
puts JSON.generate(lex: tokens, parse: MilkTea::AST.constants, lower: MilkTea::IR.constants)
"""
# The tokens that no table lists.
OTHER_TOKENS = "identifier integer float string cstring fstring char_literal newline indent dedent eof"


def existing_kinds() -> dict[str, set[str]]:
    *ruby, script = shlex.split(os.environ["PHASEDIFF_MTC_HEAD"])
    library = Path(script).parents[1] / "lib"
    listed = subprocess.run([*ruby, f"-I{library}", "-e", LIST_KINDS], capture_output=True, check=True)
    kinds = {phase: set(names) for phase, names in json.loads(listed.stdout).items()}
    kinds["lex"].update(OTHER_TOKENS.split())
    return kinds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=int, default=1200)
    options = parser.parse_args()
    existing = existing_kinds()
    missed = {phase: set(kinds) for phase, kinds in existing.items()}
    words: set[bytes] = set()
    features: set[str] = set()
    dumped = 0
    with mtc() as bench:
        seeds = range(options.programs)
        concurrent = default_programs(bench, seeds[::10], "concurrent")
        for seed, sample in chain(default_programs(bench, seeds), concurrent):
            # Past the first forty, a program with no new word, operator or feature is not worth the calls.
            own = set(
                re.findall(rb"\b[a-z_]+\b|[-+*/%&|^<>=!.]+", re.sub(rb'".*"', b"", sample.source.encode()))
            )
            if seed >= 40 and sample.safe_to_run and own <= words and sample.features <= features:
                continue
            words |= own
            features |= sample.features
            dumped += 1
            for entry in sample.files:
                with on_disk(bench, replace(sample, entry=entry)) as attempt:
                    for name in missed if entry == sample.entry else ("lex", "parse"):
                        dump = attempt.call("reference", bench.config.phase(name)).stdout
                        kinds, _ = node_kinds(dump, "sexpr", bench.config.language.dialect())
                        missed[name] -= {
                            re.split(r"::|\[", kind)[-1].rstrip("]").replace("-", "_") for kind in kinds
                        }
    print(f"{options.programs} valid programs and a tenth as many concurrent ones, {dumped} dumped")
    for name, label in (("lex", "tokens"), ("parse", "AST"), ("lower", "IR")):
        total, reached = len(existing[name]), len(existing[name] - missed[name])
        print(f"{label}: {reached} of {total} ({reached / total:.0%})")
        print("  missed:", ", ".join(sorted(missed[name])) or "none")


if __name__ == "__main__":
    main()
