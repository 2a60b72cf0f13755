function pick<T, K extends keyof T>(from: T, key: K): T[K] { return from[key]; }
pick({ width: 1, height: 2 }, "depth");

type Handler = (event: { at: number } | string) => void;
const handler: Handler = (event: number) => {};
new Date(true);
const pair: [string, number] = [1, "one"];
