external

function brew():
    pass
