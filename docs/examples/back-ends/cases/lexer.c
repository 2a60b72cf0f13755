enum kind { END, NUMBER, PLUS, STAR, OPEN, CLOSE, OTHER };

static const char *const names[] = {"end", "number", "plus", "star", "open", "close", "other"};
int tokens_read;

enum kind next(const char **text) {
    while (**text == ' ')
        ++*text;
    tokens_read++;
    char first = *(*text)++;
    switch (first) {
    case 0: return END;
    case '+': return PLUS;
    case '*': return STAR;
    case '(': return OPEN;
    case ')': return CLOSE;
    }
    return first >= '0' && first <= '9' ? NUMBER : OTHER;
}

const char *name_of(enum kind kind) {
    return names[kind];
}
