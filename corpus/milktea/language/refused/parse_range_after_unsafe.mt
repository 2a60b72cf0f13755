# A range ends the `unsafe` expression, which no operator may follow.
var bounds = unsafe: a..b..c
