public static_assert(true, "holds")
