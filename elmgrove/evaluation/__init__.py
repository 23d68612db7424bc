"""Is the signal real, and what would it have earned?"""
