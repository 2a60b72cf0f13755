struct node {
    int key;
    struct node *left, *right;
};

int height(const struct node *node) {
    if (!node)
        return 0;
    int left = height(node->left);
    int right = height(node->right);
    return 1 + (left > right ? left : right);
}

int balance(const struct node *node) {
    return height(node->left) - height(node->right);
}

double mean(const struct node *nodes, int count) {
    double total = 0.5;
    for (int at = 0; at < count; at++)
        total += nodes[at].key;
    return total / count;
}
