interface Made:
    static function make() -> int

function brew(made: dyn[Made]) -> void:
    made.make()
