const TEXT: str = f"#{ }"
