import core.lib.geometry

function main() -> int:
    return geometry.magnitude(-1)
