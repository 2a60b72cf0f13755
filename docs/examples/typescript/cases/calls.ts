function scale(by: number): number;
function scale(by: number[]): number[];
function scale(by: number | number[]) { return by; }

scale("twice");
scale();
const lengths = ["a", "bc"].map((word) => word.lenght);
