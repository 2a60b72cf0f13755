enum Heat: ubyte
    low = 1

flags Extra: uint
    milk = 1

function quote(text: str) -> str:
    return text

function describe(small: byte, wide: ulong, ratio: float, exact: double, heat: Heat) -> ptr_uint:
    let numbers = f"#{small} #{wide} #{ratio} #{exact} #{ratio:.0} #{heat} #{Extra.milk:b} #{wide:o} #{small:X}"
    let nested = f"\t#{quote("}\"")} \"#{if small > 0: "up" else: "down"}\" #{quote(f"#{wide}")} # {}"
    let letter = f<<-NOTE
        Dear #{quote("guest")},
          you owe #{exact:.2}.
    NOTE
    return numbers.len + nested.len + letter.len + f"".len
