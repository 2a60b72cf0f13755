"""Shows a Run. `overview` and `detail` word what the formats share, and `publish` writes the files."""
