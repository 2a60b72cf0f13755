external

include "stdio.h"
include "stdlib.h"
include "unistd.h"

opaque FILE = c"FILE"

external function putchar(character: int) -> int
external function puts(text: cstr) -> int
external function calloc(count: ptr_uint, size: ptr_uint) -> ptr[void]?
external function realloc(block: ptr[void]?, size: ptr_uint) -> ptr[void]?
external function free(block: ptr[void]?) -> void
external function fopen(path: cstr, mode: cstr) -> ptr[FILE]?
external function fgetc(stream: ptr[FILE]) -> int
external function fclose(stream: ptr[FILE]) -> int
external function write(descriptor: int, data: ptr[char], count: ptr_uint) -> ptr_int
external function exit(status: int) -> void
