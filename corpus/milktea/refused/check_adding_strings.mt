function main() -> int:
    let name = "milk" + "tea"
    return int<-name.len
