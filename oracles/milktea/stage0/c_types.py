"""Spells types in C, and defines those that were used. An array is wrapped in a struct, to copy by value."""

from phasediff_oracles.milktea.stage0 import c_names, types
from phasediff_oracles.milktea.stage0.tree import Node

PRIMITIVES = {
    "ptr_int": "intptr_t",
    "ptr_uint": "uintptr_t",
    "str": "mt_str",
    "cstr": "const char *",
    "null": "void *",
}


class CTypes:
    def __init__(self) -> None:
        self.used: list[Node] = []
        self.seen: set[str] = set()
        self.defined: set[str] = set()

    def spell(self, type: Node) -> str:
        type = types.backing(type.base or type)
        if type.tag == "Types::Primitive":
            if type.name in PRIMITIVES:
                return PRIMITIVES[type.name]
            return (
                f"{'' if type.signed else 'u'}int{8 * type.size}_t"
                if types.is_integer(type)
                else str(type.name)
            )
        if type.form in ("ptr", "ref"):
            return self.declare(type.element, "*")
        if type.c_name is not None:
            return str(type.c_name)
        name = ("mt_" if type.form in ("array", "span") else "") + str(type.linkage_name)
        if name not in self.seen:
            self.seen.add(name)
            self.used.append(type)
        return name

    def declare(self, type: Node, name: str) -> str:
        spelled = self.spell(type)
        return spelled + name if spelled.endswith("*") else f"{spelled} {name}"

    def definitions(self) -> str:
        structs: list[str] = []
        for type in self.used:  # Defining one type may add others to the list.
            self.define(type, structs)
        names = [self.spell(type) for type in self.used]
        typedefs = [f"typedef struct {name} {name};\n" for name in names]
        accessors = [self.span_accessor(type) for type in self.used if type.form == "span"]
        return "".join(typedefs + structs + accessors)

    def define(self, type: Node, output: list[str]) -> None:
        if type.form not in ("struct", "array", "span") or self.spell(type) in self.defined:
            return
        self.defined.add(self.spell(type))
        members = ""
        if type.form == "array":
            self.define(type.element, output)
            members = f"    {self.declare(type.element, f'items[{type.length}]')};\n"
        for field in types.fields_of(type):
            self.define(field.type, output)
            members += f"    {self.declare(field.type, c_names.escape(field.name))};\n"
        output.append(f"\nstruct {self.spell(type)} {{\n{members}}};\n")

    def span_accessor(self, type: Node) -> str:
        name = self.spell(type)
        return (
            f"\nstatic {self.declare(type.element, f'*{name}_at')}({name} span, uintptr_t index) {{\n"
            '    return span.data + mt_check_index(index, span.len, "span index out of bounds");\n}\n'
        )
