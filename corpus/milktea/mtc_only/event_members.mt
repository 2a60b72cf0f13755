struct Size:
    width: int

struct Window:
    title: str
    public event closed[2]
    event resized[4](Size)

event ticked[1]
var window: Window

function on_close() -> void:
    pass

function on_resize(count: ptr[int], size: Size) -> void:
    unsafe: read(count) += size.width

function on_tick(count: ptr[int]) -> void:
    unsafe: read(count) += 1

function attach(target: ref[Window], count: ptr[int]) -> Result[void, EventError]:
    let closing = target.closed.subscribe_once(on_close)?
    let resizing = target.resized.subscribe(count, on_resize)?
    let _ticking = ticked.subscribe_once(count, on_tick)?
    defer: target.closed.unsubscribe(closing)
    target.resized.emit(Size(width = 3))
    target.resized.unsubscribe(resizing)
    ticked.emit()
    return Result[void, EventError].success()

async function next_width() -> int:
    var local = Window(title = "local")
    local.closed.emit()
    let _ = await ticked.wait() else:
        return 0
    let size = await window.resized.wait() else:
        return 1
    return size.width
