struct View:
    size: ref[int]

function brew(view: View) -> View:
    return view
