import mtc_only.lib.menu

type Steps = menu.Recipe
