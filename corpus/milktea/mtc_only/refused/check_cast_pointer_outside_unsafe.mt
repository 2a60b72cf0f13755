function brew(place: ptr[int]) -> void:
    let bytes = ptr[ubyte]<-place
