function main() -> int:
    let signed_part: int = 1
    let unsigned_part: ulong = 2
    return int<-(signed_part + unsigned_part)
