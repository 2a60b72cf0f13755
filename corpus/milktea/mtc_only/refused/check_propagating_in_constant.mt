const SIZE: int = Option[int].none?
