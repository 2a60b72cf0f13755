"""The typed tree. Each node prints itself, checks itself in a `Scope` and runs itself on a `Machine`."""
