"""The reference compiler for core Milk Tea. Most modules have a twin of the same name in selfhost/.

Every string in here holds bytes, one for each character (Latin-1), as the twin's do.
"""
