function brew() -> Task[proc() -> int]:
    fatal("never")
