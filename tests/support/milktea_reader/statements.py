"""Statements and patterns."""

from milktea_reader.cursor import NEW_LINE, Cursor
from phasediff_oracles.milktea.generator.tree import control, matching, pointers, reflection, types
from phasediff_oracles.milktea.generator.tree import statements as simple
from phasediff_oracles.milktea.generator.tree.arithmetic import COMPARISONS
from phasediff_oracles.milktea.generator.tree.bridges import Event, Signal, Subscribe
from phasediff_oracles.milktea.generator.tree.nodes import Block, Init, Variable
from phasediff_oracles.milktea.generator.tree.types import VOID
from phasediff_oracles.milktea.generator.tree.typing_rules import success_type


class Statements(Cursor):
    def block(self, *bound):
        outer, self.scope = self.scope, self.scope | {each.name: each for each in bound}
        if self.words[1] == NEW_LINE:
            statements, on_one_line = self.indented(self.statement), False
        else:
            self.need(":")
            statements, on_one_line = (self.statement(),), True
        self.scope = outer
        return Block(tuple(filter(None, statements)), on_one_line)

    def statement(self):
        found = self.bare_statement()
        self.scope = self.scope | {each.name: each for each in (found.declares if found else ())}
        return found

    def bare_statement(self):
        inline = self.take("inline")
        match self.word():
            case "pass":
                return None
            case "let" | "var" as keyword:
                return self.let(keyword == "var")
            case "return":
                return simple.Return(None if self.result == VOID else self.slot(self.result))
            case "break":
                return simple.Jump("break")
            case "defer":
                return control.Defer(self.block())
            case "unsafe":
                return pointers.Unsafe(self.block())
            case "if":
                return self.branch(inline)
            case "for":
                return self.loop(inline)
            case "match" | "when" as keyword:
                subject = self.expression()
                return matching.Match(subject, self.arms(subject), "inline " * inline + keyword)
            case "assert" | "static_assert" as keyword:
                self.need("(")
                return simple.Assert(self.until(")", self.expression)[0], keyword != "assert")
            case name if isinstance(event := self.declarations.get(name), Event):
                _, method, _ = self.word(), self.word(), self.word()
                listener = types.Signature("fn", (event.type,), VOID)
                (value,) = self.until(")", lambda: self.slot(event.type if method == "emit" else listener))
                return (Signal if method == "emit" else Subscribe)(name, value)
            case other:
                self.words.insert(0, other)
        target = self.expression()
        if self.words[0] in ("=", "+="):
            symbol = self.word()[:-1]
            return simple.Assign(target, self.slot(target.type), symbol)
        return simple.Do(target)

    def let(self, mutable):
        if self.take("(") or (self.words[1] == "(" and self.take(self.words[0], "(")):
            names = self.until(")", self.word)
            self.need("=")
            return simple.Destructure(names, self.expression())
        name = self.word()
        if self.take(":"):
            alias = self.words[0] if self.words[0].startswith("§A") else ""
            variable = Variable(name, self.type(), mutable, alias)
            return simple.Let(variable, self.slot(variable.type) if self.take("=") else None)
        self.need("=")
        value = self.expression()
        if self.take("else"):
            return control.LetElse(Variable(name, success_type(value.type), mutable), value, self.block())
        return simple.Let(Variable(name, value.type, mutable), value, False)

    def branch(self, inline):
        if self.words[1:3] == ["!=", "null"]:
            subject = self.primary(None)
            self.need("!=", "null")
            return control.IfPresent(subject, self.block(Variable(subject.name, subject.type.base)))
        condition, then = self.expression(), self.block()
        if self.take("else", "if"):
            return control.If(condition, then, Block((self.branch(False),)), inline)
        return control.If(condition, then, self.block() if self.take("else") else None, inline)

    def loop(self, inline):
        names = self.until("in", self.word)
        if self.take("fields_of", "(") or self.take("members_of", "("):
            (subject,) = self.until(")", self.type)
            return reflection.Reflect(names[0], subject, self.block())
        sources = [self.expression()]
        if self.take(".."):
            variable = Variable(names[0], sources[0].type)
            return control.ForRange(variable, sources[0], self.expression(), self.block(variable))
        while self.take(","):
            sources.append(self.expression())
        bound = [Variable(name, each.type.element) for name, each in zip(names, sources, strict=True)]
        if inline:
            return reflection.InlineFor(bound[0], sources[0], self.block(*bound))
        return control.ForEach(tuple(map(Init, names, sources)), self.block(*bound))

    def arms(self, subject, expected=None):
        def arm():
            pattern = None if self.take("else") else self.pattern(subject.type)
            bound = pattern.bound() if isinstance(pattern, matching.CasePattern) else []
            if self.words[1] == NEW_LINE:
                return matching.Arm((pattern,) if pattern else (), self.block(*bound))
            self.need(":")
            self.scope = self.scope | {each.name: each for each in bound}
            return matching.Arm((pattern,) if pattern else (), self.expression(expected))

        return self.indented(arm)

    def pattern(self, subject):
        if self.take("_"):
            return None
        if self.take("("):
            items = iter(subject.items)
            return matching.TuplePattern(self.until(")", lambda: self.pattern(next(items))))
        if not isinstance(subject, types.Variant):
            value = self.expression(subject)
            if self.take(".."):
                return matching.RangePattern(value.value, self.expression().value)
            return matching.ValuePattern(value)

        def field():
            name = self.word()
            tested = self.words[0] in COMPARISONS
            return matching.FieldPattern(name, *((self.word(), self.expression()) if tested else ()))

        variant, _, case = self.type(), self.word(), self.word()
        fields = self.until(")", field) if self.take("(") else ()
        return matching.CasePattern(variant, case, fields, self.word() if self.take("as") else "")
