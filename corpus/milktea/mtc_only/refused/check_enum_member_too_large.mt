enum Heat: ubyte
    high = 256
