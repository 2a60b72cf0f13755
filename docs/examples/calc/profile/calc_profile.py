from phasediff.config.settings import Call, Phase
from phasediff.language import Language


class Calc(Language):
    name = "calc"
    suffix = ".calc"
    phases = (Phase("parse", Call(("parse", "{file}")), "sexpr"),)


PROFILE = Calc()
