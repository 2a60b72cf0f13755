# Writes text and numbers to standard output.
import core.lib.libc

public function character(code: int) -> void:
    libc.putchar(code)

public function text(value: str) -> void:
    var index: ptr_uint = 0
    while index < value.len:
        unsafe:
            character(int<-read(value.data + index))
        index += 1

public function line(value: str) -> void:
    text(value)
    character(10)

public function digits(value: ulong) -> void:
    if value >= 10:
        digits(value / 10)
    character(48 + int<-(value % 10))

public function number(value: long) -> void:
    if value < 0:
        character(45)
        digits(ulong<-(-(value + 1)) + 1)
    else:
        digits(ulong<-value)

public function value(label: str, amount: long) -> void:
    text(label)
    text(" ")
    number(amount)
    character(10)

public function natural(label: str, amount: ulong) -> void:
    text(label)
    text(" ")
    digits(amount)
    character(10)

public function truth(label: str, holds: bool) -> void:
    text(label)
    line(if holds: " true" else: " false")
