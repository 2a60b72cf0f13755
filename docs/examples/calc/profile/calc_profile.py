from phasediff.config.language import Language
from phasediff.config.settings import Call, Phase


class Calc(Language):
    name = "calc"
    suffix = ".calc"
    phases = (Phase("parse", Call(("parse", "{file}")), "sexpr"),)


PROFILE = Calc()
