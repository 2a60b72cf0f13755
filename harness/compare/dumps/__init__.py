"""Reads dumps. `read` is the way in for trees, `kinds` lists what a tree holds, and `c` splits emitted C."""
