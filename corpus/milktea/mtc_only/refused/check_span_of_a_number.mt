type View = span[3]
