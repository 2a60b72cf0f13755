# The C that every program starts with.

public const RUNTIME: str = <<-END
    typedef struct mt_str { char *data; uintptr_t len; } mt_str;

    static _Noreturn void mt_fatal_str(mt_str message) {
        fwrite(message.data, 1, message.len, stderr);
        fputc(10, stderr);
        abort();
    }

    static _Noreturn void mt_fatal_cstr(const char *message) {
        mt_fatal_str((mt_str){(char *)message, strlen(message)});
    }

    static bool mt_str_equal(mt_str left, mt_str right) {
        return left.len == right.len && (left.len == 0 || memcmp(left.data, right.data, left.len) == 0);
    }

    static uintptr_t mt_check_index(uintptr_t index, uintptr_t length, const char *message) {
        if (index >= length) mt_fatal_cstr(message);
        return index;
    }

    static mt_str *mt_strings(int count, char **texts) {
        static mt_str *strings;
        strings = calloc(count + 1, sizeof(mt_str));
        if (strings == NULL) mt_fatal_cstr("out of memory");
        for (int index = 0; index < count; index++) {
            strings[index] = (mt_str){texts[index], strlen(texts[index])};
        }
        return strings;
    }
END
