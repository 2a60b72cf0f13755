interface Mixer:
    function mix(size: int, size: int) -> void
