"""Expressions, each with its type."""

import re
from typing import NamedTuple

from milktea_reader.cursor import NEW_LINE, Cursor, tokens
from milktea_reader.declarations import SCALARS
from phasediff_oracles.milktea.generator.tree import aggregates as data
from phasediff_oracles.milktea.generator.tree import control, matching, operators, pointers, reflection, types
from phasediff_oracles.milktea.generator.tree import functions as calls
from phasediff_oracles.milktea.generator.tree import literals as atoms
from phasediff_oracles.milktea.generator.tree.arithmetic import COMPARISONS
from phasediff_oracles.milktea.generator.tree.concurrency import Await
from phasediff_oracles.milktea.generator.tree.nodes import Block, Init, Variable
from phasediff_oracles.milktea.generator.tree.output import Format, Interpolation, Show
from phasediff_oracles.milktea.generator.tree.types import BOOL, INT, STR, VOID
from phasediff_oracles.milktea.generator.tree.typing_rules import promoted, success_type

SUFFIXES = {each.suffix: each for each in types.INTEGERS}
TYPE_WORDS = {*SCALARS, "array", "span", "Option", "Result"}


class Named(NamedTuple):
    """What stands before `.` or `(` in `S1(...)` and `V1.c1`."""

    type: types.Type


class Expressions(Cursor):
    def slot(self, expected):
        """With the conversions that are not written."""
        value = self.expression(expected)
        if value.type == expected or expected.is_generic:
            return value
        if types.is_ref(expected):
            return pointers.AddressOf(expected, value, True)
        if isinstance(expected, types.Span):
            return pointers.SpanOf(expected, value, "argument")
        return operators.Implicit(expected, value)

    def expression(self, expected=None, level=0):
        left = self.prefixed(expected)
        while True:
            if self.take("==", "null"):
                left = control.IsNull(BOOL, left)
            elif self.words and operators.LEVELS.get(self.words[0], 0) > level:
                symbol = self.word()
                right = self.expression(left.type, operators.LEVELS[symbol])
                result = BOOL if symbol in COMPARISONS else promoted(left.type, right.type)
                left = operators.Binary(result, symbol, left, right)
            else:
                return left

    def prefixed(self, expected):
        if self.words[1:2] == ["<-"]:
            subject, _ = self.type(), self.word()
            return operators.Cast(subject, self.prefixed(None))
        if self.take("-"):
            number = self.primary(expected)
            return number.but(value=-number.value)
        if self.take("if"):
            condition, _, then = self.expression(), self.need(":"), self.branch_value(expected)
            self.need("else", ":")
            return operators.Conditional(then.type, condition, then, self.branch_value(expected))
        if self.take("match"):
            subject = self.expression()
            arms = self.arms(subject, expected)
            self.words.insert(0, NEW_LINE)
            return matching.MatchExpr(arms[0].body.type, subject, arms)
        if self.take("await"):
            task = self.prefixed(expected)
            return Await(task.type, task)
        if self.take("proc"):
            return self.closure()
        value = self.primary(expected)
        while self.words and self.words[0] in ".[(?":
            value = self.postfix(value)
        return value

    def branch_value(self, expected):
        return self.slot(expected) if isinstance(expected, types.Nullable) else self.expression(expected)

    def closure(self):
        parameters = tuple(Variable(each.name, each.type) for each in self.fields())
        outer, self.result = self.result, self.returned()
        signature = types.Signature("proc", tuple(each.type for each in parameters), self.result)
        body, self.result = self.block(*parameters), outer
        self.words.insert(0, NEW_LINE)
        return calls.Closure(signature, parameters, body)

    def primary(self, expected):
        word = self.words[0]
        if word in TYPE_WORDS or re.match("§[ESUV]", word):
            return Named(self.type())
        self.word()
        if word in self.scope:
            return atoms.Var(self.scope[word].type, word)
        if word in self.functions and self.words[0] in "[(":
            return self.call(self.functions[word])
        if word in self.functions:
            return calls.FunctionPointer(expected, word)
        if found := re.fullmatch(r"(0x\w+|\d+)([a-z]*)", word):
            subject = SUFFIXES.get(found[2]) or (expected if isinstance(expected, types.Scalar) else INT)
            return atoms.Number(
                subject, int(found[1], 0), "hex" if "x" in word else "decimal", bool(found[2])
            )
        if word[0].isdigit():
            return atoms.Number(types.FLOAT, float(word))
        if word[0] == "'":
            return atoms.Number(types.UBYTE, ord(word[1]), "character")
        if word[0] == '"':
            return atoms.Text(STR, word[1:-1].encode())
        if word.startswith('f"'):
            values = (self.inside(tokens([each]), self.expression) for each in re.findall("#{(.*?)}", word))
            return Format(STR, tuple(Interpolation(b"", value) for value in values))
        if word in ("true", "false"):
            return atoms.Truth(BOOL, word == "true")
        if word == "null":
            return atoms.Null(expected)
        return self.bracketed(expected) if word == "(" else self.built_in(word)

    def bracketed(self, expected):
        if self.words[1] == "=":
            inits = self.until(")", lambda: Init(self.word(), self.need("=") or self.expression()))
            return data.Construct(
                types.Anonymous(tuple(types.Field(i.name, i.value.type) for i in inits)), inits
            )
        items = self.until(")", lambda: self.expression(expected))
        return data.TupleLiteral(types.Tuple(tuple(i.type for i in items)), items) if items[1:] else items[0]

    def built_in(self, name):
        written = self.until("]", self.type) if self.take("[") else ()
        if name == "zero":
            return atoms.Zero(*written)
        self.need("(")
        if name == "offset_of":
            subject, _, member, _ = self.type(), self.word(), self.word(), self.word()
            return reflection.Measure(types.PTR_UINT, name, subject, member)
        if name == "size_of":
            (subject,) = self.until(")", self.type)
            self.need(">=", "align_of", "(")
            self.until(")", self.type)
            return reflection.HasSize(BOOL, subject)
        if name == "printf":
            template, _ = self.word(), self.word()
            values = self.until(")", self.expression)
            return Show(VOID, (values[0].operand.base,) if "%.*s" in template else values)
        first, *others = self.until(")", self.expression)
        if name == "read":
            return pointers.Deref(first.type.target, first)
        if name == "get":
            return pointers.Get(types.Nullable(types.Pointer("ptr", first.type.element)), first, *others)
        if name == "adapt":
            return calls.Adapt(types.Dyn(*written), first.place)
        assert name.endswith("_of"), name
        return pointers.AddressOf(types.Pointer(name.removesuffix("_of"), first.type), first)

    def inits(self, members):
        def init():
            name = self.word()
            self.need("=")
            return Init(name, self.slot(members[name]))

        return self.until(")", init) if self.take("(") else ()

    def made(self, subject):
        if isinstance(subject, types.Array):
            self.need("(")
            return data.ArrayLiteral(subject, self.until(")", lambda: self.slot(subject.element)))
        if isinstance(subject, types.Span):
            address, _ = self.inits({"data": types.Pointer("ptr", subject.element), "len": INT})
            return pointers.SpanOf(subject, address.value.place.base, "fields")
        if not self.take("."):
            return data.Construct(subject, self.inits(subject.members))
        name = self.word()
        if function := self.functions.get(calls.method_key(subject, name)):
            return self.call(function, owner=subject)
        if isinstance(subject, types.Enum):
            return atoms.EnumMember(subject, name)
        return matching.MakeVariant(subject, name, self.inits(subject.payloads[name]))

    def postfix(self, base):
        subject = base.type
        if isinstance(base, Named):
            return self.made(subject)
        if self.take("?"):
            return control.Propagate(success_type(subject), base)
        if self.take("("):
            expected = iter(subject.parameters)
            return calls.Invoke(subject.result, base, self.until(")", lambda: self.slot(next(expected))))
        if self.take("["):
            (index,) = self.until("]", self.expression)
            if isinstance(subject, types.Pointer):
                return pointers.Deref(subject.target, base, "index")
            return data.Index(subject.element, base, index)
        _, name = self.word(), self.word()
        if name in ("len", "data"):
            return data.Length(types.PTR_UINT, base)
        if name == "with":
            return data.With(subject, base, self.inits(subject.members))
        if isinstance(subject, types.Dyn):
            (method,) = (each for each in subject.interface.methods if each.name == name)
            return self.call(calls.Function(name, method.parameters, method.result, Block(())), receiver=base)
        if function := self.functions.get(calls.method_key(base.type, name)):
            return self.call(function, receiver=base)
        return data.Member(base.type.members[name], base, name)

    def call(self, function, receiver=None, owner=None):
        written = self.until("]", self.type) if self.take("[") else ()
        bindings = dict(getattr(receiver.type if receiver else owner, "bindings", {}))
        bindings |= dict(zip(function.type_parameters, written, strict=False))
        expected = {each.name: each.type for each in function.parameters}
        in_order, by_name = iter(expected), self.words[2] == "="

        def argument():
            name = (self.word(), self.word())[0] if by_name else next(in_order)
            value = self.slot(types.substitute(expected[name], bindings))
            if isinstance(expected[name], types.Parameter):
                bindings.setdefault(expected[name], value.type)
            return Init(name, value)

        self.need("(")
        arguments = self.until(")", argument)
        given = tuple(bindings[each] for each in function.type_parameters)
        flags = bool(given) and not written, by_name, len(arguments) < len(expected)
        result = types.substitute(function.result, bindings)
        return calls.Call(result, function.name, arguments, receiver, owner, given, *flags)
