type Size = (int str)
