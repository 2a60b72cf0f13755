import core.lib.print

struct Recipe:
    tea: int
    milk: int

function blend(
    recipe: Recipe,
    sugar: int,
    ice: int
) -> int:
    return recipe.tea +
        recipe.milk *
        sugar -
        ice

function main() -> int:
    let portions = array[int, 3](
        2,  # a comment inside a list

        3,
        4
    )
    let total = (
        blend(
            Recipe(
                tea = portions[0],
                milk = portions[1]
            ),
            portions[
                2
            ], 1)
        * 10
    )
    print.truth("in range", total > 100 and
        total < 200)
    print.value("total", total)
    return 0
