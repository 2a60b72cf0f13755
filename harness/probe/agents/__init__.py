"""Scripts that run inside the compiler under measurement, or under its interpreter."""
