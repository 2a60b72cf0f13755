"""Explains why two outputs differ. `explain` is the way in; the bytes have already decided the verdict."""
