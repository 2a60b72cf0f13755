const NOTE: cstr = c<-NOTE
