type Token = { kind: "word"; text: string } | { kind: "number"; value: number };

function show(token: Token): string {
    if (token.kind === "symbol") return "?";
    return token.text;
}
function size(of: number | boolean | null) {
    const wrong: string[] = of;
}
