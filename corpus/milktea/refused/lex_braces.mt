function main() -> int {
    return 0
}
