var level: atomic[float]
