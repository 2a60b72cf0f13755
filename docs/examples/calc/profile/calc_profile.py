from phasediff import Call, Language, Phase


class Calc(Language):
    name = "calc"
    suffix = ".calc"
    phases = (Phase("parse", Call(("parse", "{file}")), "sexpr"),)


PROFILE = Calc()
