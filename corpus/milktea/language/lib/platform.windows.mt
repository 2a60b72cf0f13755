public function name() -> str:
    return "windows"
