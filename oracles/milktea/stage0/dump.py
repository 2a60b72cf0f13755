"""Writes tokens and trees as mtc's S-expressions."""

from phasediff_oracles.milktea.stage0.tree import HIDDEN, Node, Word

# mtc does not double a backslash.
ESCAPES = str.maketrans({'"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"})


def dump(root: object, layouts: str, prefix: str) -> str:
    fields = {}
    for layout in layouts.splitlines():
        tag, *entries = layout.split()
        fields[tag] = [entry.partition("=") for entry in entries]
    output: list[str] = []

    def write(value: object, default: str) -> None:
        if isinstance(value, Node):
            output.append(f"({value.tag}" if "::" in value.tag else f"({prefix}{value.tag}")
            for name, _, field_default in fields[value.tag]:
                if (held := vars(value).get(name)) is not HIDDEN:
                    output.append(f" :{name} ")
                    write(held, field_default)
            output.append(")")
        elif isinstance(value, list):
            output.append("(")
            for index, item in enumerate(value):
                output.append(" " if index > 0 else "")
                write(item, "")
            output.append(")")
        else:
            output.append(atom(value, default))

    write(root, "")
    return "".join(output) + "\n"


def atom(value: object, default: str) -> str:
    if value is None:
        return default or "nil"
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, str) and not isinstance(value, Word):
        return f'"{value.translate(ESCAPES)}"'
    return str(value)
