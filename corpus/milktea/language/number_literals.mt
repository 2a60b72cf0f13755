import core.lib.print

function main() -> int:
    print.line(f"#{42} #{1_000} #{0xff} #{0XAB} #{0b1010} #{0B11} #{0}")
    print.line(f"#{1b} #{2ub} #{3s} #{4us} #{5i} #{6u} #{7l} #{8ul} #{9z} #{10iz} #{0xFFub}")
    let suffixed = long<-1b + 2ub + 3s + 4us + 5i + 6u + 7l + long<-8ul + long<-9z + long<-10iz
    print.value("suffixed", suffixed + 0XAB + 0B11 + 0xFFub)
    let single = 3.14 + 1.2e-3 + 1.1920929E-7 + 2.5f + 1e3
    let wide: double = 1_0.5e-3d + 1234567.891d + 2.0e+2d
    print.line(f"#{single:.2} #{wide:.4}")
    return 0
