interface Point { x: number; y: number }

const flat: Point = { x: 1 };
const deep: Point = { x: 1, y: 2, z: 3 };
let side: "right" | "left" = "up";
const nested: { at: Point } = { at: { x: "1", y: 2 } };
