int gcd(int a, int b) {
    while (b) {
        int rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

long scale(long value, int shift) {
    long doubled = value << shift;
    return doubled - value / 7;
}

unsigned checksum(const unsigned char *bytes, int count) {
    unsigned sum = 17;
    for (int at = 0; at < count; at++)
        sum = (sum * 31) ^ bytes[at];
    return sum;
}
