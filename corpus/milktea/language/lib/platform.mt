public function name() -> str:
    return "portable"
