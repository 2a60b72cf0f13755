var count
