import mtc_only.lib.menu
import core.lib.print as menu
