struct cup { int volume; };

int main(void) {
    struct cup cup = {1};
    return cup.weight;
}
