function present(items: ptr[int]?) -> bool:
    var found = true
    let _first = items else:
        found = false
    return found

function main() -> int:
    return 0
