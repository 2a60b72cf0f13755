int main(void) {
    int cups = 1
    return cups;
}
