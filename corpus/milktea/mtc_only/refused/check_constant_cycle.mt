const FIRST: int = SECOND
const SECOND: int = FIRST
