public interface I1:
    function m2() -> void
