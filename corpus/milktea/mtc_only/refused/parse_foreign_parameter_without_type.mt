foreign function put(code) -> int = putchar
