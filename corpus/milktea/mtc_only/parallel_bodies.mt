struct Drop:
    mass: float

var total: int = 0

function weigh(amount: int) -> int:
    return amount * 2

function add(amount: int) -> void:
    total += amount

function spread(drops: span[Drop], scale: float, count: int) -> int:
    var sizes: array[int, 16]
    parallel for index in 0..count:
        let weight = weigh(index) + -count
        var left = if weight > 2: weight else: sizes[0]
        while left > 0:
            left -= 1
        sizes[index] = left
        drops[index].mass *= scale + float<-weight
        unsafe:
            sizes[index] += int<-Drop(mass = scale).mass
    var first = 0
    var second = Drop(mass = 0.0)
    parallel:
        first = weigh(count)
        second.mass = scale
        sizes[0] = count
    let job = detach add(3)
    gather job
    return first + sizes[0] + int<-second.mass
