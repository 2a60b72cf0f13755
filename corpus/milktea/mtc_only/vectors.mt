function blend(a: vec3, b: vec3, steps: ivec2, turn: quat, frame: mat3) -> float:
    var mixed = (a + b) * 0.5 - 2.0 * (a * b) / 4.0
    mixed += -a
    mixed *= 2.0
    let grid = -(steps + ivec2(x = 1)) * 2
    let both = (frame + frame - frame) * 2.0
    let spun = -(turn + turn) * turn
    let whole = mat4(col0 = vec4(x = 1.0, w = 1.0)).with(col1 = vec4(y = 1.0))
    return mixed.with(z = 1.0).z + float<-grid.y + (-both).col2.x + spun.w + whole.col1.y
