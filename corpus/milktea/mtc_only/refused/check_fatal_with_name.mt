function brew() -> void:
    fatal(message = "spilt")
