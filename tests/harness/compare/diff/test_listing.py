"""Assembly and LLVM IR."""

import re
import shutil
import subprocess
from random import Random

import pytest
from accepting import accepting, compared, ledger_in
from explaining import explained, only

from phasediff.compare.dumps.listing import notation_of, split_listing
from phasediff.model import Verdict

SOURCE = """int puts(const char *);
int first(int a) {
#ifdef MORE
    while (a--) puts("more");
#endif
    return 1;
}
int second(int a) {
    int sum = 0;
    while (a--)
        if (a % 3) sum ^= a; else puts("third");
    return sum;
}
"""
COMMANDS = ["gcc", "gcc -g", "clang", "clang -fdata-sections", "clang -emit-llvm -g"]
COMMANDS += ["clang --target=arm64-apple-macos", "clang --target=mips-linux-gnu"]


def emitted(command, *flags):
    if not shutil.which(command.split()[0]):
        pytest.skip(f"needs {command.split()[0]}")
    words = [*command.split(), *flags, "-S", "-x", "c", "-", "-o", "-"]
    return subprocess.check_output(words, input=SOURCE, text=True)


def is_in_second(difference):
    return "second" in difference.path and difference.kind not in ("renamed", "moved")


@pytest.mark.parametrize("command", COMMANDS)
def test_later_functions_add_one_renaming_and_a_bug_in_them_is_still_found(command):
    reference, candidate = emitted(command), emitted(command, "-DMORE")
    differences = explained(reference, candidate, "text", source=SOURCE).differences
    assert [each.kind for each in differences].count("renamed") == 1
    assert [each for each in differences if is_in_second(each)] == []

    wrong = re.sub(r"\b[xe]or(?!.*\$zero)", "and", candidate)
    differences = explained(reference, wrong, "text", source=SOURCE).differences
    (bug,) = [each for each in differences if is_in_second(each)]
    assert "became `and" in bug.title
    assert bug.line == (11 if "-g" in command.split() else 8)


def assembly(label, start, target=1):
    functions = (
        f"  .globl {name}\n{name}:\n{label}{at}:\n  dec eax\n  jz {label}{at + target}\n  jmp {label}{at}\n"
        f"{label}{at + 1}:\n  ret\n"
        for name, at in (("f1", start), ("f2", start + 2))
    )
    return "".join(functions)


@pytest.mark.parametrize("label", [".L", "L", ".L.else.", ".LBB0_", "while_", ".loop"])
def test_shifted_labels_are_one_renaming_and_a_wrong_jump_is_not(label):
    difference = only(assembly(label, 8), assembly(label, 9), "text")
    assert (difference.kind, difference.path) == ("renamed", "function[f1]")
    differences = explained(assembly(label, 8), assembly(label, 9, target=0), "text").differences
    assert [(each.kind, each.path) for each in differences if each.kind != "renamed"] == [
        ("changed", "function[f1]"),
        ("changed", "function[f2]"),
    ]


def test_a_label_of_assembly_belongs_to_the_whole_file():
    reference = assembly(".L", 2) + "  .globl g\ng:\n  jmp .L2\n"
    candidate = assembly(".L", 4) + "  .globl g\ng:\n  jmp .L6\n"
    differences = explained(reference, candidate, "text").differences
    assert [(each.kind, each.path) for each in differences] == [
        ("changed", "function[g]"),
        ("renamed", "function[f1]"),
    ]


@pytest.mark.parametrize("data", ["{0}:\n  .long 1\n", "  .local {0}\n  .comm {0},4,4\n"])
@pytest.mark.parametrize("used", ["n.0", "n.1"])
def test_equal_variables_are_paired_by_their_use(data, used):
    code = "f:\n  inc {}\n  ret\n"
    candidate = code.format(used) + data.format("n.0") + data.format("n.1")
    differences = explained(code.format("n.0") + data.format("n.0"), candidate, "text").differences
    assert [each.kind for each in differences if each.kind != "renamed"] == ["extra"]


def test_a_definition_may_follow_an_attribute():
    source = '\n#[no_mangle] pub extern "C" fn f() {}\n'
    assert only(function("f"), function("f", operands="%{2}, %{1}"), "text", source=source).line == 2


def function(name, extra=0, operands="%{1}, %{2}"):
    lines = [
        "%{1} = load i32, ptr %0",
        "%{2} = load i32, ptr %0",
        "%{3} = sub i32 " + operands,
        "ret i32 %{3}",
    ]
    body = "".join(f"  %{2 + at} = alloca i8\n" for at in range(extra))
    body += "".join(f"  {line}\n" for line in lines).format(*range(1 + extra, 5 + extra))
    return f"define i32 @{name}(ptr %0) {{\n{body}}}\n"


def test_values_of_llvm_belong_to_their_function():
    candidate = function("f", 1) + function("g", 2) + function("h")
    differences = explained(function("f") + function("g") + function("h"), candidate, "text").differences
    assert sorted((each.kind, each.path) for each in differences) == [
        ("extra", "function[f]"),
        ("extra", "function[g]"),
        ("renamed", "function[f]"),
    ]


def test_swapped_operands_are_no_renaming():
    assert only(function("f"), function("f", operands="%{2}, %{1}"), "text").kind == "changed"


def test_a_missing_function_is_one_difference_at_its_definition():
    difference = only(function("f") + function("g"), function("f"), "text", source="fn f() {}\nfn g() {}\n")
    assert (difference.title, difference.path, difference.line) == ("a function is missing", "function[g]", 2)


def test_an_instruction_is_named_even_if_the_program_has_its_word():
    reference = "f:\n  add eax, 1\n  ret\n"
    difference = only(reference, reference.replace("add", "sub"), "text", source="int add(int sub);")
    assert difference.title == "`add` became `sub`"


@pytest.mark.parametrize(
    ("old", "new", "title"),
    [
        ("lsl x10, x0, x1", "lsl x9, x0, x1", "another register is used"),
        ("movl 8(%rbp), %eax", "movl 8(%rbp), %ecx", "another register is used"),
        ("mov eax, [rdi]", "mov r8d, [rsi]", "another register is used"),
        ("lw a0, 4(s1)", "lw a0, 8(s1)", "`number` differs"),
        (".loc 1 3 4", ".loc 1 3 4 is_stmt 0", "debug information or other metadata differs"),
        ("nop # one", "nop # two", "a comment differs"),
    ],
)
def test_a_title_says_what_part_of_an_instruction_differs(old, new, title):
    assert only(*(f"f:\n  {line}\n  ret\n" for line in (old, new)), "text").title == title


@pytest.mark.parametrize(
    ("spelt", "line"),
    [("/srv/app/a.c", 3), ("app/a.c", 3), ("../../srv/app/a.c", 3), ("lib/a.c", None), ("/app/a.c", None)],
)
def test_the_program_is_known_by_a_path_from_any_directory(spelt, line):
    code = f'  .file 1 "{spelt}"\nf:\n  .loc 1 3 1\n  inc eax\n  ret\n'
    assert only(code, code.replace("inc", "dec"), "text", source="\n" * 5, file="/srv/app/a.c").line == line


def test_c_with_a_label_and_a_field_named_text_is_no_assembly():
    assert notation_of(b"void f(void) {\n  T t = {\n    .text = 1,\n  };\ndone:\n  return;\n}\n") is None


@pytest.mark.parametrize(
    ("reference", "accepted"),
    [
        (assembly(".L", 2), assembly(".L", 3)),
        (function("f") + function("g"), function("f", 1) + function("g")),
    ],
)
def test_no_damage_hides_behind_an_accepted_renaming(reference, accepted):
    ledger = ledger_in(accepting(compared("text", reference, accepted)))
    assert ledger.apply(compared("text", reference, accepted)).verdict is Verdict.KNOWN
    random = Random(1)
    for _ in range(60):
        at = random.randrange(len(accepted))
        damaged = accepted[:at] + random.choice(["", "7", "x", "\n", " "]) + accepted[at + 1 :]
        notation = notation_of(reference.encode())
        assert b"".join(part.text for part in split_listing(damaged.encode(), notation)) == damaged.encode()
        if damaged != accepted:
            assert not ledger.apply(compared("text", reference, damaged)).verdict.passes, damaged
