"""The C profile: any two compilers that take the options of `cc`."""
