"""Declarations and types."""

import re

from milktea_reader.cursor import DEDENT, INDENT, NEW_LINE, Cursor, tokens
from phasediff_oracles.milktea.generator.tree import declarations as tops
from phasediff_oracles.milktea.generator.tree import functions as calls
from phasediff_oracles.milktea.generator.tree import types
from phasediff_oracles.milktea.generator.tree.bridges import Event
from phasediff_oracles.milktea.generator.tree.nodes import Block, Init, Variable
from phasediff_oracles.milktea.generator.tree.types import BOOL, INT, STR, VOID

SCALARS = {each.name: each for each in (*types.INTEGERS, types.FLOAT, types.CHAR, BOOL, STR, VOID)}
SCALARS["ivec2"] = types.Vector(INT, 2)


class Declarations(Cursor):
    def program(self):
        """Types first, then every function's signature, and then the code."""
        for lines in self.paragraphs:
            if found := re.match(r"(?:struct|union|variant|enum|interface|type) (§\w+)", lines[0]):
                self.declared(found[1])
        self.looks_ahead &= self.paragraphs[0][0].startswith("function main")
        bodies = []
        for lines in self.paragraphs:
            self.words = list(tokens(lines))
            if self.take("extending"):
                owner = self.type()
                bodies += self.indented(lambda owner=owner: self.signature(owner))
            elif "function" in self.words[:2]:
                bodies.append(self.signature())
            elif self.words[0] in ("const", "var", "event"):
                self.stored()
        for function, words in bodies:
            self.words, self.result = words, function.result
            self.declarations[function.key] = function.but(body=self.block(*function.bound))
        main = self.declarations.pop("main")
        return [*self.declarations.values(), main]

    def declared(self, name):
        if name not in self.types:
            self.types[name] = types.Itself(name)
            (lines,) = (each for each in self.paragraphs if re.match(rf"(?!extending)\w+ {name}\b", each[0]))
            self.types[name] = self.inside(tokens(lines), self.type_declaration)
            kind = tops.Alias if name[1] == "A" else tops.TypeDeclaration
            self.declarations[name] = kind(name, self.types[name])
        return self.types[name]

    def type_declaration(self):
        keyword, name = self.word(), self.word()
        generics = self.until("]", self.type) if self.take("[") else ()
        if self.take("implements"):
            self.word()
        if keyword == "type":
            self.need("=")
            return self.type()
        if keyword == "struct":
            return types.Struct(name, generics, generics, self.indented(self.field))
        if keyword == "union":
            return types.Union(name, self.indented(self.field))
        if keyword == "variant":
            cases = self.indented(lambda: types.Case(self.word(), self.fields()))
            return types.Variant(name, generics, generics, cases)
        if keyword == "interface":
            return types.Interface(name, self.indented(self.requirement))
        backing = INT
        if numbered := self.words[1] != NEW_LINE:
            self.need(":")
            backing = self.type()
            self.words.insert(0, ":")
        members = self.indented(lambda: (self.word(), self.take("=") and self.expression(backing).value))
        return types.Enum(
            name, backing, tuple(types.Enumerator(n, int(v)) for n, v in members), False, numbered
        )

    def field(self):
        name = self.word()
        self.need(":")
        return types.Field(name, self.type())

    def fields(self):
        return self.until(")", self.field) if self.take("(") else ()

    def returned(self):
        self.need("->")
        return self.type()

    def requirement(self):
        editable = self.take("editable")
        self.need("function")
        return types.Requirement(self.word(), editable, self.fields(), self.returned())

    def signature(self, owner=None):
        kind = self.word() if self.words[0] in ("static", "editable") else ""
        const = self.take("const")
        self.need("function")
        name, defaults = self.word(), []
        generics = self.until("]", self.type) if self.take("[") else ()

        def parameter():
            field = self.field()
            if self.take("="):
                defaults.append(Init(field.name, self.slot(field.type)))
            return Variable(field.name, field.type)

        self.need("(")
        parameters, result = self.until(")", parameter), self.returned()
        interfaces = (each for each in self.types.values() if isinstance(each, types.Interface))
        interface = next((each for each in interfaces if name in [m.name for m in each.methods]), None)
        function = calls.Function(
            name, parameters, result, Block(()), tuple(defaults), generics, const, owner, kind, interface
        )
        self.functions[function.key] = function
        words = [self.word() for _ in range(3)]
        while words.count(INDENT) > words.count(DEDENT):
            words.append(self.word())
        return function, words

    def stored(self):
        keyword, name = self.word(), self.word()
        if keyword == "event":
            self.need("[", "1", "]", "(")
            found = Event(name, self.type())
        elif self.take("->"):
            self.result = self.type()
            found = tops.ConstBlock(name, self.result, self.block())
        else:
            self.need(":")
            subject = self.type()
            value = self.slot(subject) if self.take("=") else None
            found = (tops.Const if keyword == "const" else tops.Global)(name, subject, value)
        self.declarations[name], self.scope[name] = found, found.variable

    def type(self):
        word = self.word()
        if word == "(":
            found = types.Tuple(self.until(")", self.type))
        elif word in ("fn", "proc"):
            found = types.Signature(word, tuple(each.type for each in self.fields()), self.returned())
        elif word.isdigit():
            return int(word)
        elif word.startswith("§T"):
            found = types.Parameter(word)
        else:
            arguments = self.until("]", self.type) if self.take("[") else ()
            makers = {"array": types.Array, "span": types.Span, "dyn": types.Dyn}
            makers |= {"Option": types.option, "Result": types.result}
            if word in makers:
                found = makers[word](*arguments)
            elif word in ("ptr", "ref", "const_ptr"):
                found = types.Pointer(word, *arguments)
            else:
                self.looks_ahead |= word[0] == "§" and word not in self.types
                found = SCALARS.get(word) or self.declared(word)
                found = found.but(arguments=arguments) if arguments else found
        return types.Nullable(found) if self.take("?") else found
