"""What does a compiler run, and what if one line of it changed?"""
