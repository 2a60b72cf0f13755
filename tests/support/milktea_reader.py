"""Reads a small Milk Tea program back into the generator's tree, so that hazards' tests can be put to it.

It knows what the witnesses use and no more, and expects names such as the generator gives: v1, f2, S1.
"""

import re
from typing import NamedTuple

from phasediff_oracles.milktea.generator.build.names import _POOLS
from phasediff_oracles.milktea.generator.tree import aggregates as data
from phasediff_oracles.milktea.generator.tree import control, matching, operators, pointers, reflection, types
from phasediff_oracles.milktea.generator.tree import declarations as tops
from phasediff_oracles.milktea.generator.tree import functions as calls
from phasediff_oracles.milktea.generator.tree import literals as atoms
from phasediff_oracles.milktea.generator.tree import statements as simple
from phasediff_oracles.milktea.generator.tree.arithmetic import COMPARISONS
from phasediff_oracles.milktea.generator.tree.bridges import Event, Signal, Subscribe
from phasediff_oracles.milktea.generator.tree.concurrency import Await
from phasediff_oracles.milktea.generator.tree.nodes import Block, Init, Variable
from phasediff_oracles.milktea.generator.tree.output import PRINTF, Format, Interpolation, Show
from phasediff_oracles.milktea.generator.tree.program import Program, Spelling
from phasediff_oracles.milktea.generator.tree.types import BOOL, INT, STR, VOID
from phasediff_oracles.milktea.generator.tree.typing_rules import promoted, success_type

TOKEN = re.compile(r"""[cf]?"[^"]*"|'.'|\d+\.\d+|§?\w+|<-|->|\.\.|[-+=!<>]=|<<|\S""")
SCALARS = {each.name: each for each in (*types.INTEGERS, types.FLOAT, types.CHAR, BOOL, STR, VOID)}
SCALARS["ivec2"] = types.Vector(INT, 2)
SUFFIXES = {each.suffix: each for each in types.INTEGERS}
TYPE_WORDS = {*SCALARS, "array", "span", "Option", "Result"}
AWKWARD = {"BUFSIZ", "memcpy", "auto", "a__", "__", "main_f1"}
NEW_LINE, INDENT, DEDENT = "\n", "indent", "dedent"


class Named(NamedTuple):
    """What stands before `.` or `(` in `S1(...)` and `V1.c1`."""

    type: types.Type


def read(files):
    """The imported module's names get numbers of their own."""
    texts = {
        name: re.sub(r"(?m)^#.*\n|^import .*\n|public ", "", text.decode()) for name, text in files.items()
    }
    first, main = texts.get("first.mt", ""), texts["main.mt"].replace(PRINTF + "\n", "")
    # Only their bodies matter to the hazards of concurrent code.
    main = re.sub(r"\b(async|parallel) ", "", main).replace("function start", "function main")
    first = re.sub(r"\b([CISfg]\d)\b", r"\g<1>00", first)
    text = first + re.sub(r"\bfirst\.(\w+)", r"\g<1>00", main)
    # Only as a member is `or` a name.
    awkward = sorted(AWKWARD.intersection(re.findall(r"\w+", text))) + ["or"] * (".or\n" in text)
    spellings = []
    for number, word in enumerate(awkward, 900):
        text = re.sub(rf"\b{word}\b", f"x{number}", text)
        kinds = [kind for kind, pool in _POOLS.items() if word in pool]
        spellings.append(Spelling(f"§x{number}", word, kinds[0] if kinds else "colliding-names"))
    text = re.sub(r"(?m)^const LENGTH.*\n", "", text)
    reader = Reader(re.sub(r"\b([A-Za-z]\d+)\b", r"§\1", text.replace("LENGTH", "")))
    declarations = reader.program()
    imported = tuple(f"§{name}00" for name in re.findall(r"\bfirst\.(\w+)", main)[:1])
    return Program(tuple(declarations), tuple(spellings), imported, reader.looks_ahead, "LENGTH" in main)


def tokens(lines):
    depth = 0
    for line in lines:
        indent = (len(line) - len(line.lstrip())) // 4
        yield from [INDENT] * (indent - depth) + [DEDENT] * (depth - indent)
        yield from (*TOKEN.findall(line), NEW_LINE)
        depth = indent
    yield from [DEDENT] * depth


class Reader:
    def __init__(self, text):
        self.paragraphs = [each.splitlines() for each in re.findall(r"(?m)^\S.*\n(?: .*\n)*", text)]
        self.words, self.scope, self.result = [], {}, VOID
        self.types, self.declarations, self.functions = {}, {}, {}
        self.looks_ahead = False

    # Tokens

    def take(self, *wanted):
        if tuple(self.words[: len(wanted)]) != wanted:
            return False
        del self.words[: len(wanted)]
        return True

    def need(self, *wanted):
        assert self.take(*wanted), f"expected {wanted} at {self.words[:8]}"

    def word(self):
        return self.words.pop(0)

    def until(self, end, item):
        items = []
        while not self.take(end):
            items.append(item())
            self.take(",")
        return tuple(items)

    def indented(self, item):
        self.need(":", NEW_LINE, INDENT)

        def line():
            found = item()
            self.take(NEW_LINE)
            return found

        return self.until(DEDENT, line)

    def inside(self, words, job):
        outer, self.words = self.words, list(words)
        found, self.words = job(), outer
        return found

    # Declarations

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
        numbered = self.words[1] != NEW_LINE
        backing = self.take(":") and self.type() if numbered else INT
        if numbered:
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

    # Statements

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

    # Expressions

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
            elif self.take("is"):
                left = matching.Is(BOOL, left, (self.type(), self.word(), self.word())[2])
            elif self.words and operators._LEVELS.get(self.words[0], 0) > level:
                symbol = self.word()
                right = self.expression(left.type, operators._LEVELS[symbol])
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
        if short := self.words[1] != NEW_LINE:
            self.words.insert(1, "return")
        body, self.result = self.block(*parameters), outer
        if not short:
            self.words.insert(0, NEW_LINE)
        return calls.Closure(signature, parameters, body, short)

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
        if self.words[:2] == ["(", ")"] and name == "as_span" and self.take("(", ")"):
            return pointers.SpanOf(types.Span(subject.element), base)
        if isinstance(subject, types.Pointer):
            base = pointers.Deref(subject.target, base, "auto")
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
