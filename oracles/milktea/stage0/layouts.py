"""The fields that a dump shows for each tag, in order. An unset field shows what follows its "=", or nil."""

AST = """\
token type lexeme literal line column start_offset end_offset
SourceFile module_name module_kind imports=() directives=() declarations=() line column
QualifiedName parts type_arguments=() line column
Import path alias_name line column length
IncludeDirective value line column
LinkDirective value line column
CompilerFlagDirective value line column
TypeRef name arguments=() nullable=false lifetime line column length
TypeArgument value line column
FunctionType params return_type line column
ProcType params return_type line column
DynType interface nullable line column length
TupleType element_types nullable line column
TypeParam name constraints=() line column length
TypeParamConstraint kind=:interface interface_ref line column
ValueTypeParam name type line column length
AttributeDecl name targets params=() visibility line column
AttributeApplication name arguments=() line column
ConstDecl name type value block_body visibility attributes line column
VarDecl name type value visibility line column
TypeAliasDecl name target visibility line column
OpaqueDecl name implements=() c_name visibility line column
StructDecl name type_params=() implements=() c_name fields=() events=() nested_types=() attributes \
packed=false alignment visibility lifetime_params=() line column
Field name type attributes=() line column
EventDecl name capacity payload_type visibility attributes line column
UnionDecl name c_name fields visibility attributes line column
VariantDecl name type_params arms visibility attributes line column
VariantArm name fields line column
EnumDecl name backing_type members visibility attributes line column
FlagsDecl name backing_type members visibility attributes line column
EnumMember name value line column
InterfaceDecl name type_params methods visibility line column
InterfaceMethodDecl name params return_type kind=:plain async attributes line column
ExtendingBlock type_name methods line column
MethodDef name type_params params return_type body kind=:plain visibility async attributes line column
FunctionDef name type_params params return_type body visibility async=false const=false attributes line \
column
Param name type line column default_value
ExternFunctionDecl name type_params params return_type variadic=false attributes line column mapping
ForeignFunctionDecl name type_params params return_type variadic=false mapping visibility attributes line \
column
ForeignParam name type mode=:plain boundary_type line column
StaticAssert condition message line column
WhenStmt discriminant branches else_body line column length
WhenBranch pattern binding_name binding_line binding_column body line column
LocalDecl kind name type value else_binding else_body line column recovered_else=false \
destructure_bindings destructure_type_name
Assignment target operator value line column
IfStmt branches else_body inline=false line column else_line else_column
IfBranch condition body line column length
WhileStmt condition body inline=false line column length
ForStmt bindings iterables body inline=false threaded=false line column
ForBinding name line column
ParallelBlockStmt bodies line column
GatherStmt handles line column
MatchStmt expression arms inline=false line column length
MatchArm pattern binding_name binding_line binding_column body line column
UnsafeStmt body line column length
DeferStmt body line column length
EmitStmt declaration line column
ReturnStmt value line column length
BreakStmt line column length
ContinueStmt line column length
PassStmt line column length
ExpressionStmt expression line column
Identifier name line column
IntegerLiteral lexeme value line column
FloatLiteral lexeme value line column
CharLiteral lexeme value line column
StringLiteral lexeme value cstring line column
FormatString parts line column
FormatTextPart value line column
FormatExprPart expression format_spec line column
BooleanLiteral value line column
NullLiteral type line column
ExpressionList elements line column
UnaryOp operator operand line column
BinaryOp operator left right line column
RangeExpr start_expr end_expr line column
IfExpr condition then_expression else_expression line column
MatchExpr expression arms line column length desugared_from_is=false
MatchExprArm pattern binding_name binding_line binding_column value line column
ProcExpr params return_type body line column
UnsafeExpr expression line column length
AwaitExpr expression line column
DetachExpr body line column
PrefixCast target_type expression line column length
SizeofExpr type line column
AlignofExpr type line column
OffsetofExpr type field line column
MemberAccess receiver member line column
IndexAccess receiver index line column
Specialization callee arguments line column
Call callee arguments line column
Argument name value line column
"""

IR = """\
Types::Primitive name
Types::Generic name arguments
Types::LiteralTypeArg value
Types::Nullable base
Types::Struct name module_name
Types::Enum name module_name
Types::Opaque name module_name
Program module_name includes constants globals opaques structs enums functions path
Include header
Constant name linkage_name type value line path
Global name linkage_name type value line path
OpaqueDecl name linkage_name
StructDecl name linkage_name fields
Field name type
EnumDecl name linkage_name backing_type members
EnumMember name value
Function name linkage_name params return_type body entry_point=false
Param name linkage_name type
LocalDecl name linkage_name type value line path
Assignment target operator value line path
ExpressionStmt expression line path
ReturnStmt value line path
BlockStmt body
IfStmt condition then_body else_body
WhileStmt condition body
ForStmt condition post body
SwitchStmt expression cases
SwitchCase value body
SwitchDefaultCase body
BreakStmt
ContinueStmt
Name name type
IntegerLiteral value type
BooleanLiteral value type
StringLiteral value type cstring
NullLiteral type
ZeroInit type
ArrayLiteral type elements
AggregateLiteral type fields
AggregateField name value
Unary operator operand type
Binary operator left right type
Conditional condition then_expression else_expression type
Cast target_type expression type
SizeofExpr target_type type
AddressOf expression type
Member receiver member type
Index receiver index type
CheckedIndex receiver index type
CheckedSpanIndex receiver index type
Call callee arguments type
"""
