import core.lib.print

const function define_answer() -> void:
    emit function answer() -> int:
        return 42

function main() -> int:
    print.value("answer", answer())
    return 0
