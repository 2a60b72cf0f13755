import os
import py_compile
import sys

import pytest
from calls import calling

from phasediff.errors import PhasediffError
from phasediff.model import Status

WORDS = 'for word in "$@"; do echo "$word"; done'


def test_paths_become_absolute_and_subcommands_stay(project):
    project.script("bin/compiler", WORDS)
    for name in ("lib/x", "build/x", "flags.txt"):
        project.write(name, "")
    command = "bin/compiler -Ilib -I lib --flags=flags.txt build absent/x"
    with calling(project, command, top='roots = ["lib"]', phase='args = "build {file} {roots}"') as caller:
        words = caller.run().stdout.decode().replace(str(project.root), "@").splitlines()
    assert (
        " ".join(words) == "-I@/lib -I @/lib --flags=@/flags.txt build absent/x build @/cases/a.src -I @/lib"
    )


def test_a_file_name_is_never_read_as_a_placeholder(project):
    project.script("compiler", 'cat "$1"')
    with calling(project, "./compiler") as caller:
        caller.program = type(caller.program)(project.write("{out} $x.src", "odd"), "odd")
        assert caller.run().stdout == b"odd"


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("no-such-compiler", "not found on PATH"),
        ("build/compiler", "build/compiler was not found"),
        ("{python} -u missing.py", "missing.py was not found"),
        ("sh missing.sh", "missing.sh was not found"),
        ("cases/a.src", "not an executable file"),
    ],
)
def test_a_missing_compiler_is_an_error(project, command, complaint):
    with calling(project, command) as caller, pytest.raises(PhasediffError, match=complaint):
        caller.run()


def test_a_missing_module_is_no_rejection(project):
    with calling(project, "{python} -m no_such_module") as caller:
        assert caller.run().status is Status.USAGE


def test_a_module_in_the_project_is_found_and_nothing_is_written_beside_it(project):
    project.write("mine/__main__.py", "import mine.helper; open('litter', 'w')")
    project.write("mine/helper.py", "print('found')")
    with calling(project, "{python} -m mine", no_cache=True) as caller:
        before = set(project.root.rglob("*"))
        assert caller.run().stdout == b"found\n"
    assert set(project.root.rglob("*")) == before


@pytest.mark.parametrize(
    "side", ["", 'sources = ["helper.py"]', 'sources = ["helper.py"]\npreload = ["helper"]']
)
def test_old_bytecode_does_not_answer_for_an_edited_compiler(project, side):
    project.write("compiler.py", "import helper; print(helper.WORD)")
    helper = project.write("helper.py", "WORD = 'old'")
    compiled = project.root / "__pycache__" / f"helper.{sys.implementation.cache_tag}.pyc"
    py_compile.compile(helper, compiled, invalidation_mode=py_compile.PycInvalidationMode.TIMESTAMP)
    before = helper.stat()
    with calling(project, "{python} compiler.py", side=side) as caller:
        assert caller.run().stdout == b"old\n"
        helper.write_text("WORD = 'new'")
        os.utime(helper, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert caller.run().stdout == b"new\n"


def test_the_word_after_an_option_to_optimise_is_no_output(project):
    project.write("compiler.py", "print(__debug__)")
    with calling(project, "{python} -O compiler.py") as caller:
        assert caller.run().stdout == b"False\n"


def test_a_phase_can_have_a_command_of_its_own(project):
    project.script("lexer", "echo lexer")
    side = '[reference.phases.p]\ncommand = "./lexer"'
    with calling(project, "./not-written-yet", side=side) as caller:
        assert caller.run().stdout == b"lexer\n"


@pytest.mark.parametrize(
    ("args", "body"),
    [
        ("-o kept/a.o", 'echo new >"$2"'),
        ("--output=kept/a.o", 'echo new >"${1#*=}"'),
        ("options.cfg kept/a.o", 'grep -q fast "$1" && echo new >"$2"'),
        ("-MF kept/a.o", 'rm "$2"'),
        ("--into kept/", 'echo new >"$2/a.o"'),
    ],
)
def test_a_call_writes_in_its_scratch_directory_whatever_the_project_holds(project, args, body):
    project.script("compiler", f"{body}; echo done")
    project.write("options.cfg", "fast")
    kept = project.write("kept/a.o", "mine")
    with calling(project, "./compiler", phase=f'args = "{args} {{file}}"') as caller:
        assert [caller.run().stdout for _ in range(2)] == [b"done\n"] * 2
    assert kept.read_text() == "mine"


@pytest.mark.parametrize("execute", ["./a.out", "sh a.out", "sh -c ./a.out", "./launch"])
def test_execute_runs_what_the_call_made_and_never_an_old_one(project, execute):
    project.script("a.out", "echo old")
    project.script("launch", "exec sh a.out")
    execute = execute.replace("-c ./a.out", "-c 'exec ./a.out'")
    phase = f'args = "{{file}}"\nformat = "run"\nexecute = "{execute}"'
    project.script("compiler", r"printf '#!/bin/sh\necho new' >a.out; chmod +x a.out")
    with calling(project, "./compiler", phase=phase) as caller:
        assert caller.run().stdout == b"new\n"
        project.script("compiler", "touch b.out")
        with pytest.raises(PhasediffError, match=r"names nothing that the call wrote \(b.out\)"):
            caller.run()
