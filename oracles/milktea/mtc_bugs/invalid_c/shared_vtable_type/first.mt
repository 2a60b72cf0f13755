public interface I1:
    editable function m2() -> void
