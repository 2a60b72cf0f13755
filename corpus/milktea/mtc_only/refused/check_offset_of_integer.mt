const PLACE: ptr_uint = offset_of(int, low)
