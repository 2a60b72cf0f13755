"""Scripted compilers with mtc's command line, for "programs" that are shell scripts."""

from phasediff.config.sample import Sample

STAGE0 = "{python} -m phasediff_oracles.milktea.stage0"

# A fault is a shell command that may use $command, $file and $build, and may set $edit, a sed script
# that is applied to the program when it is built.
_COMPILER = """
command=$1 build=ordinary edit=
while [ $# -gt 0 ]; do
    case $1 in *.mt) file=$1;; -o) out=$2;; --cc) build=sanitized;; --profile) build=release;; esac
    shift
done
echo "${0##*/} $command $build" >> "${0%%/*}/calls"
refuse() { echo "error[${2:-sema/error}]: $1 -- $file:1:1" >&2; exit 1; }
%s
[ $command = build ] || { echo "(dump $command)"; exit; }
{ echo '#!/bin/sh'; echo PATH=/nowhere; sed "$edit" "$file"; } > "$out"
chmod +x "$out"
"""


def shell_project(project, reference="", candidate=None, more=""):
    """Each side's argument is its fault; None leaves the side out."""
    text = 'language = "milktea"\n'
    for side, fault in (("reference", reference), ("candidate", candidate)):
        if fault is not None:
            project.script(side, _COMPILER % fault)
            text += f'[{side}]\ncommand = "./{side}"\n'
    project.write("phasediff.toml", text + more)
    return project


def calls(project):
    return (project.root / "calls").read_text().splitlines()


def script(text, expected=None, **fields):
    return Sample({"p.mt": f": function main\n{text}\n".encode()}, "p.mt", "test", expected, **fields)
