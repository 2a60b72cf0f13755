"""Long fuzzing runs.

One coordinator (`loop`) owns the store and the steering. It hands tasks (`tasks`) to a pool of workers
(`pool`), each of which performs them on its own compilers (`worker`) and keeps nothing.
"""
