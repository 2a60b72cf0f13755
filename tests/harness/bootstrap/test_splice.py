"""Hybrids of the assembly and the LLVM IR of real compilers are linked and run."""

import shutil
import subprocess

import pytest
from self_hosting import bootstrap

from phasediff.bootstrap.listings import declarations_of_both, differing
from phasediff.bootstrap.splice import Listing
from phasediff.compare.dumps.listing import notation_of

# The second version has more labels and strings in `first`, which shifts the numbers of all later ones.
PROGRAM = b"""int printf(const char *, ...);
struct pair { int left, right; } pair = {1, V};
static int calls;
__attribute__((noinline)) int first(int a) {
#if V == 2
    while (a-- > 9) printf("never %d", a);
#endif
    return calls++ + 10 * V;
}
__attribute__((noinline)) void same(int a) { while (a--) printf(a % 2 ? "odd " : "even "); }
__attribute__((noinline)) const char *word(void) { return V == 1 ? "one" : "two"; }
int main(int count, char **words) {
    same(count + 1);
    printf("%d %s %d", first(count), word(), pair.right);
    return calls - 1;
}
"""
FIRST, WORD, PAIR = ("function", "first", 0), ("function", "word", 0), ("variable", "pair", 0)


@pytest.mark.parametrize("command", ["gcc", "gcc -g", "clang", "clang -emit-llvm"])
def test_a_hybrid_behaves_as_the_stage_that_each_symbol_comes_from(tmp_path, command):
    compiler, *flags = command.split()
    if not shutil.which(compiler):
        pytest.skip(f"needs {compiler}")
    emit = [compiler, *flags, "-S", "-x", "c", "-", "-o", "-"]
    codes = [subprocess.check_output([*emit, f"-DV={version}"], input=PROGRAM) for version in (1, 2)]
    assert set(differing(*declarations_of_both(*codes))) == {FIRST, WORD, PAIR}

    notation = notation_of(*codes)
    first, second = (Listing(code, notation) for code in codes)
    for chosen, expected in (([FIRST], b"odd even 10 two 2"), ([WORD, PAIR], b"odd even 20 one 1")):
        file = tmp_path / f"hybrid{notation.suffix}"
        file.write_bytes(second.spliced(first, chosen))
        subprocess.run([compiler, "-w", file, "-o", tmp_path / "hybrid"], check=True)
        assert subprocess.check_output([tmp_path / "hybrid"]) == expected


SPOILER = b"""#include <stdio.h>
int width(void) { return 7777; }
int unused(void) { return 7777 + 0 * width(); }
int main(int count, char **words) { /* copies its input, but spoils the fourth 7 in a row */
    FILE *source = fopen(words[1], "r");
    if (width() % 7) return puts("bad width");
    for (int c, run = 0; (c = getc(source)) != EOF; putchar(run == 4 ? '8' : c)) run = c == '7' ? run + 1 : 0;
}
"""


@pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc")
def test_the_bootstrap_names_the_miscompiled_function_in_assembly(project):
    project.write("main.s", subprocess.check_output(["gcc", "-S", "-x", "c", "-", "-o", "-"], input=SPOILER))
    table = '[bootstrap]\nsource = "main.s"\nbuild = "{file}"\nlink = "gcc {c} -o {out}"\n'
    project.write("phasediff.toml", f'reference.command = "cat"\n[phases.emit]\n{table}')
    run = bootstrap(project)
    assert run.status == 1
    assert "hybrids of their assembly" in run.output and "; miscompiled: width\n" in run.output
    assert "Bisecting 2 differing functions" in run.output
    assert run.output.index("7777") < run.output.index("7778")
