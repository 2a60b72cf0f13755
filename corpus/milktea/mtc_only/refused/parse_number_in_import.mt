import core.1
