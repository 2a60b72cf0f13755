import mtc_only.lib.menu

type Sizes = array[int, menu.SECRET]
