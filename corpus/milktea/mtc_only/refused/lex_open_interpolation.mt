const NOTE: str = f"#{ { 1 }
