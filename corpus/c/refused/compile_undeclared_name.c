int main(void) {
    return cups;
}
