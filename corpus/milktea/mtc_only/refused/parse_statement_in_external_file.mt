external

return 1
