struct View[@a]:
    place: ptr[@a, int]
