interface Named:
    public function name() -> str
