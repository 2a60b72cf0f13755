function flat(a: vec2, b: vec2) -> vec2:
    return (a + b) * (a - b) / 2.0 + 3.0 * -a

function solid(a: vec3, b: vec4, scale: float) -> float:
    var moved = a * scale
    moved += a
    moved -= a / scale
    moved *= 2.0
    return moved.z + (b * b - b).w + b.with(y = 1.0).y

function whole(a: ivec2, b: ivec3, c: ivec4) -> int:
    return (a + a * 2).y + (-b - b).z + (3 * c / 2).w

function matrices(a: mat3, b: mat4, scale: float) -> float:
    let sum = a + a - a
    let scaled = b * scale
    let halved = b / 2.0
    let flipped = -b
    return sum.col2.x + scaled.col3.w + halved.col0.y + flipped.col1.z + (a * scale).col0.x

function rotations(a: quat, b: quat) -> quat:
    return -(a + b - a * b)
