external

include "stdio.h"
include "stdlib.h"
include "string.h"
include "unistd.h"
include "sys/stat.h"
include "sys/wait.h"

opaque FILE = c"FILE"

external function calloc(count: ptr_uint, size: ptr_uint) -> ptr[void]?
external function memcpy(target: ptr[void], origin: ptr[void], size: ptr_uint) -> ptr[void]
external function strlen(text: cstr) -> ptr_uint
external function sscanf(text: cstr, format: cstr, ...) -> int
external function getenv(name: cstr) -> cstr?
external function exit(status: int) -> void

external function fopen(path: cstr, mode: cstr) -> ptr[FILE]?
external function fgetc(stream: ptr[FILE]) -> int
external function ferror(stream: ptr[FILE]) -> int
external function fwrite(data: ptr[void], size: ptr_uint, count: ptr_uint, stream: ptr[FILE]) -> ptr_uint
external function fclose(stream: ptr[FILE]) -> int
external function read(descriptor: int, data: ptr[void], size: ptr_uint) -> ptr_int
external function write(descriptor: int, data: ptr[void], size: ptr_uint) -> ptr_int
external function close(descriptor: int) -> int
external function access(path: cstr, mode: int) -> int
external function getcwd(buffer: ptr[char], size: ptr_uint) -> ptr[char]?
external function mkdir(path: cstr, mode: uint) -> int
external function unlink(path: cstr) -> int

external function pipe(descriptors: ptr[int]) -> int
external function dup2(descriptor: int, target: int) -> int
external function fork() -> int
external function execvp(program: cstr, arguments: ptr[void]) -> int
external function waitpid(process: int, status: ptr[int], options: int) -> int
