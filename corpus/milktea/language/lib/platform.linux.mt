public function name() -> str:
    return "linux"
