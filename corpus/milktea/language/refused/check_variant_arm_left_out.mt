variant Drink:
    tea(strength: int)
    water

function main() -> int:
    match Drink.tea(strength = 1):
        Drink.water:
            return 0
    return 1
