import core.lib.print

function half(amount: int) -> Result[int, str]:
    if amount % 2 != 0:
        return Result[int, str].failure(error = "odd")
    return Result[int, str].success(value = amount / 2)

function quarter(amount: int) -> Result[int, str]:
    let halved = half(amount)?
    return half(halved)

function report(amount: int) -> void:
    let result = quarter(amount) else as reason:
        print.line(reason)
        return
    print.value("quarter", result)

function main() -> int:
    report(20)
    report(10)
    var spare = Option[int].some(value = 1) else:
        return 1
    spare += 1
    let absent: int? = null
    let nowhere: ptr[char]? = null[ptr[char]]
    print.truth("absent", absent == null and nowhere == null)
    return spare - 2
