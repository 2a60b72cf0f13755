enum Mode { Read, Write }
function label(mode: Mode, names?: string[]): string {
    let first: string;
    if (mode === Mode.Read) return names[0];
    if (mode === "write") return first;
}
"text".replace(1, 2);
for (const each of 5) {}
