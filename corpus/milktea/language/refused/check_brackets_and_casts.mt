# Whether brackets index or specialise, and whether `<-` casts, depends on the names in the file.
import language.lib.even as other

function reads[T, N: int](given: int = table[T]):
    let by_argument = (table[Late], table[T], table[N], table[i], table[other.Kind], table[type], table[Inner])
    let by_shape = (table[(a, b)], table[fn() -> a], table[a[int]], table[ptr[a]], table[], table[dyn[A]])
    let by_callee = (reads[i], reads[1.5], reads[a?], other.table[i], other.a.table[i], zero[i], default[i])
    let by_call = (table[i](), table[i](x), table[i](x = 1), table[i](x, y = 1), span[i](x), zero[int](x))
    let by_receiver = (table()[int], table().a[int], table[0][int], (table)[int])
    let casts = (T<-a, N<-a, Late<-a, other.Kind<-a, int?<-a, ptr[fn() -> int]<-a, i<-a, Inner<-a)

function after_parameters():
    let unknown_here = table[T]

function shadows[zero, default]():
    let declared = (zero[i](x), default[i](x), default[int](x))

extending Holder[A, Box[B], C?, fn(x: D) -> E, (F, G)]:
    function method[H]():
        let names = (table[A], table[Box], table[B], table[C], table[D], table[E], table[F], table[H])

struct Late:
    struct Inner:
        value: int
