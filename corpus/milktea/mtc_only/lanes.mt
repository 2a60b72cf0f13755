struct Particle:
    mass: float
    charge: int

function combine(scale: simd[float, 4]) -> float:
    var lanes = simd[int, 4](1, 2, 3, 4)
    lanes = ((lanes + lanes) % lanes & ~lanes | -lanes ^ lanes) << 1
    lanes += lanes
    lanes >>= 1
    let scaled = (scale * scale - scale) / 2.0
    return scaled.with(1, 9.0)[1] + float<-lanes[3]

function weigh(index: int) -> float:
    var cloud: SoA[Particle, 8]
    cloud[index].mass = 2.0
    cloud[1].charge += 1
    return cloud[index].mass
