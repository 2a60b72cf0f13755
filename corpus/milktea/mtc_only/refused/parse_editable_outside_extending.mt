editable function brew():
    pass
