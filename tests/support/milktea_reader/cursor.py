"""The tokens of a witness, and the reader's place among them."""

import re

TOKEN = re.compile(r"""[cf]?"[^"]*"|'.'|\d+\.\d+|§?\w+|<-|->|\.\.|[-+=!<>]=|<<|\S""")
NEW_LINE, INDENT, DEDENT = "\n", "indent", "dedent"


def tokens(lines):
    depth = 0
    for line in lines:
        indent = (len(line) - len(line.lstrip())) // 4
        yield from [INDENT] * (indent - depth) + [DEDENT] * (depth - indent)
        yield from (*TOKEN.findall(line), NEW_LINE)
        depth = indent
    yield from [DEDENT] * depth


class Cursor:
    def take(self, *wanted):
        if tuple(self.words[: len(wanted)]) != wanted:
            return False
        del self.words[: len(wanted)]
        return True

    def need(self, *wanted):
        assert self.take(*wanted), f"expected {wanted} at {self.words[:8]}"

    def word(self):
        return self.words.pop(0)

    def until(self, end, item):
        items = []
        while not self.take(end):
            items.append(item())
            self.take(",")
        return tuple(items)

    def indented(self, item):
        self.need(":", NEW_LINE, INDENT)

        def line():
            found = item()
            self.take(NEW_LINE)
            return found

        return self.until(DEDENT, line)

    def inside(self, words, job):
        outer, self.words = self.words, list(words)
        found, self.words = job(), outer
        return found
