public attribute[field] unit(symbol: str)

public enum Heat:
    low
    high

public interface Priced:
    function cost() -> int

public struct Cup implements Priced:
    size: int

public struct Tray[T]:
    item: T

public variant Order:
    cup(size: int)
    nothing

public type Sizes = array[int, 2]

public const LARGE: int = 500
public var served: int = 0
public event opened[2]
const SECRET: int = 1

extending Cup:
    public function cost() -> int:
        return this.size

    public static function large() -> Cup:
        return Cup(size = LARGE)

    function margin() -> int:
        return SECRET

extending Tray[T]:
    public static function of(item: T) -> Tray[T]:
        return Tray[T](item = item)

    public function take() -> T:
        return this.item

extending int:
    public function doubled() -> int:
        return this * 2

public const function twice(size: int) -> int:
    return size * 2

public function price(amount: int) -> int:
    return amount + SECRET

public function same[T](value: T) -> T:
    return value

attribute[field] hidden

interface Costed:
    function margin() -> int

struct Recipe:
    steps: int

public struct Door:
    event slammed[1]

function secret[T](value: T) -> T:
    return value

extending Cup:
    static function default() -> Cup:
        return Cup(size = 0)

    static function filled[T](_with: T) -> Cup:
        return Cup(size = 1)
