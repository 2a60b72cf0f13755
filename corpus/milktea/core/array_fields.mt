import core.lib.print

struct Histogram:
    bins: array[int, 4]
    samples: int

function main() -> int:
    var histogram = Histogram(bins = array[int, 4](10, 20, 30, 40), samples = 100)
    let before = histogram
    for sample in 0..7:
        histogram.bins[sample * sample % 4] += 1
        histogram.samples += 1
    for bin in 0..4:
        print.value("bin", histogram.bins[bin])
    print.value("samples", histogram.samples)
    print.value("before", before.bins[0])
    return 0
