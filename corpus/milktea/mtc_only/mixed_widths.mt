function widen(b: byte, ub: ubyte, s: short, us: ushort, i: int, ui: uint, l: long, ul: ulong) -> long:
    let first = b + ub
    let second = s * us
    let third = i - ui
    let fourth = ub + us
    let fifth = b + l
    let sixth = ui + ul
    let seventh = us / i
    let eighth = ui % l
    let wide: long = ui
    let wider: ulong = ub
    if b < ub or s >= us or i != ui or wider == sixth:
        return first + second + third + fourth
    return (if b > 0: fifth else: seventh) + (if i > 0: ub else: s) + eighth + wide

function blend(i: int, f: float, d: double, is_on: bool) -> double:
    let first = f + d
    let second = 2 * f
    let third = d / 4
    let fourth = i * f
    let fifth = if is_on: f else: d
    let sixth = if is_on: 1 else: f
    let small: float = 16777216
    var total: double = double<-f
    total += i
    total *= 2
    return total + first + second + third + fourth + fifth + sixth + small

function limits() -> long:
    let a: byte = -128
    let b: byte = 127
    let c: ubyte = 255
    let d: short = -32768
    let e: ushort = 65535
    let f: uint = 4294967295
    let g: long = -9223372036854775807
    return g + a + b + c + d + e + f

function choose(place: ptr[int], spare: ptr[int]?, is_on: bool) -> ptr[int]?:
    let first = if is_on: place else: null
    let second = if is_on: null else: place
    let third = if is_on: spare else: place
    return if first == second: third else: null[ptr[int]]
