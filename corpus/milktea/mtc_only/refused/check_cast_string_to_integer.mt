function brew() -> void:
    let size = int<-"tea"
