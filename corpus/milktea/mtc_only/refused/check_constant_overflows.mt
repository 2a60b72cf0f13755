const SIZE: ubyte = 200 + 100
