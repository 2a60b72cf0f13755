"""Bytecode, with and without a disassembler."""

import shutil
import subprocess

import pytest
from accepting import accepting, compared, ledger_in
from explaining import only

from phasediff.model import Outcome, Status, Verdict


def bytecode(value):
    return b"\0BC\1\0\0\0\2" + value.to_bytes(4, "little") + b"\3\0"


def test_the_bytes_are_shown_and_take_no_part_in_the_title():
    differences = [only(bytecode(value), bytecode(value + 1), "text") for value in (4, 9, 40, 91)]
    assert {each.title for each in differences} == {"the binary output differs"}
    assert (differences[0].path, differences[0].candidate) == ("byte 8", "05 00 00 00 03 00")


def test_text_that_quotes_the_programs_own_odd_bytes_is_text():
    assert only(b"text caf\xe9\nadd\n", b"text caf\xe9\nsub\n", "text", source=b"caf\xe9").path == "line 2"


def test_the_ledger_holds_all_the_bytes():
    def result(value):
        return compared("text", *(Outcome(Status.OK, 0, bytecode(each)) for each in (4, value)))

    ledger = ledger_in(accepting(result(5)))
    assert [ledger.apply(result(value)).verdict for value in (5, 6)] == [Verdict.KNOWN, Verdict.DIVERGE]


@pytest.mark.parametrize(
    ("command", "title", "note"),
    [
        ("tr -d '\\\\0'", "`add` became `sub`", ""),
        ("wc -c {out}", "the binary output differs", "the disassembler shows no difference"),
        ("cat {out}/absent", "the binary output differs", "the disassembler failed: "),
    ],
)
def test_a_disassembler_explains_and_never_decides(project, command, title, note):
    phases = f'[phases.emit]\nargs = "{{file}} {{out}}"\ndisassemble = "{command}"\n'
    sides = (f"printf '\\0\\0{operation}\\n' >\"$2\"" for operation in ("add", "sub"))
    (result,) = project.set_up({"a.src": "1"}, *sides, phases=phases).check().report["results"]
    (difference,) = result["differences"]
    assert (result["verdict"], difference["title"]) == ("diverge", title)
    assert note in difference["note"]


@pytest.mark.skipif(not (shutil.which("gcc") and shutil.which("objdump")), reason="needs gcc and objdump")
def test_an_object_file_is_compared_by_function(project):
    source = "int f(int a) { return a OP 3; }\nint g(int a) { while (a > 9) a /= 2; return f(a); }\n"
    project.write("a.c", source)
    for name, operator in (("a.o", "^3^"), ("b.o", "^ 300000 ^")):
        subprocess.run(["gcc", "-c", f"-DOP={operator}", "a.c", "-o", name], cwd=project.root, check=True)
    project.write("phasediff.toml", '[phases.object]\ndisassemble = "objdump -d {out}"\n')
    run = project.phasediff("diff", "a.o", "b.o", "--phase", "object", "--json", "report.json")
    assert {each["path"] for each in run.report["results"][0]["differences"]} == {"function[f]"}


def test_offsets_and_addresses_in_a_listing_of_bytecode_are_no_differences(project):
    project.write("a.src", "def f(a):\n    assert a\n    return a + 1\n")
    dump = "marshal.dump(compile(open(sys.argv[1]).read(), 'a', 'exec'), open(sys.argv[2], 'wb'))"
    project.write("compiler.py", f"import marshal, sys; {dump}")
    project.write("show.py", "import dis, marshal, sys; dis.dis(marshal.load(sys.stdin.buffer))")
    project.write(
        "phasediff.toml",
        'corpus = ["a.src"]\nreference.command = "{python} compiler.py"\n'
        'candidate.command = "{python} -O compiler.py"\n'
        '[phases.emit]\nargs = "{file} {out}"\ndisassemble = "{python} show.py"\n',
    )
    (result,) = project.check().report["results"]
    assert result["differences"][0]["kind"] == "missing"
    assert not [
        each for each in result["differences"] if "0x" in str(each["reference"]) + str(each["candidate"])
    ]
