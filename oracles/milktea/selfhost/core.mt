# Refuses the syntax that parses, but lies outside the core that the later phases compile.
import source
import strings
import tree

## Each line has a tag, "tag.field" for a field in use or "tag.field=text" for one value, then the construct.
const OUTSIDE: str = <<-END
    LinkDirective link directive
    CompilerFlagDirective compiler_flag directive
    AttributeApplication attribute
    AttributeDecl attribute declaration
    UnionDecl union declaration
    VariantDecl variant declaration
    FlagsDecl flags declaration
    EventDecl event declaration
    InterfaceDecl interface declaration
    ExtendingBlock extending declaration
    ForeignFunctionDecl foreign declaration
    StaticAssert static_assert
    WhenStmt when
    ConstDecl.block_body const block
    OpaqueDecl.implements implements
    StructDecl.type_params generic struct
    StructDecl.lifetime_params lifetime
    StructDecl.implements implements
    StructDecl.c_name struct with a C name
    StructDecl.nested_types nested struct
    FunctionDef.async async declaration
    FunctionDef.const const function
    FunctionDef.type_params generic function
    Param.default_value default argument
    ExternFunctionDecl.type_params generic function
    ExternFunctionDecl.mapping external function mapping
    ForeignParam.mode parameter mode
    ForeignParam.boundary_type boundary type
    FunctionType function type
    ProcType proc type
    DynType dyn type
    TupleType tuple type
    TypeRef.lifetime lifetime
    LocalDecl.destructure_bindings destructuring
    LocalDecl.else_binding else binding
    IfStmt.inline inline statement
    WhileStmt.inline inline statement
    ForStmt.inline inline statement
    MatchStmt.inline inline statement
    ForStmt.threaded parallel statement
    ParallelBlockStmt parallel statement
    GatherStmt gather statement
    EmitStmt emit statement
    MatchArm.binding_name match binding
    MatchExpr.desugared_from_is is expression
    MatchExpr match expression
    MatchExprArm match expression
    FloatLiteral float literal
    FormatString format string
    NullLiteral.type typed null
    ExpressionList tuple
    ProcExpr proc expression
    AwaitExpr await
    DetachExpr detach
    AlignofExpr align_of
    OffsetofExpr offset_of
    UnaryOp.operator=? ? propagation
    UnaryOp.operator=in parameter mode
    UnaryOp.operator=out parameter mode
    UnaryOp.operator=inout parameter mode
END

var rules: tree.Node
var first: tree.Node
var first_construct: str

## Names the construct that comes first in the file.
public function refuse_outside(file: tree.Node):
    read_rules()
    first = tree.nil()
    search(file)
    if tree.exists(first):
        source.unsupported(first_construct, tree.at(first))

function read_rules():
    rules = tree.bare("table")
    let lines = tree.split(OUTSIDE, '\n')
    for index in 0..tree.count(lines):
        let line = tree.text_at(lines, index)
        let space = strings.find(line, ' ', 0)
        let path = tree.split(strings.replace_byte(strings.slice(line, 0, space), '=', '.'), '.')
        let rule = tree.bare("rule")
        tree.set(rule, "field", tree.item(path, 1))
        tree.set(rule, "text", tree.item(path, 2))
        tree.set_text(rule, "construct", strings.after(line, space + 1))
        tree.push_to(rules, tree.text_at(path, 0), rule)

function applies(rule: tree.Node, node: tree.Node) -> bool:
    if not tree.has(rule, "field"):
        return true
    let value = tree.get(node, tree.text(rule, "field"))
    if tree.has(rule, "text"):
        return tree.text_of(value) == tree.text(rule, "text")
    return if tree.is_a(value, "list"): tree.count(value) > 0 else: tree.exists(value)

function precedes(at: tree.Position, other: tree.Position) -> bool:
    return at.line < other.line or (at.line == other.line and at.column < other.column)

function search(node: tree.Node):
    let own_rules = tree.get(rules, tree.tag(node))
    for index in 0..tree.count(own_rules):
        let rule = tree.item(own_rules, index)
        if applies(rule, node) and (tree.is_nil(first) or precedes(tree.at(node), tree.at(first))):
            first = node
            first_construct = tree.text(rule, "construct")
    if not tree.is_a(node, "FormatString"):
        let children = tree.children(node)
        for index in 0..tree.count(children):
            search(tree.item(children, index))
