"""The endings of the program's own files. Knowing them does not take the time that loading their readers does."""

PROJECT = ".mlexp"
LESSON = ".mllesson"
HANDWRITTEN_LESSON = ".toml"
ANSWERS = ".mlanswers"
LESSON_DRAFT = ".mldraft"


HANDED_OVER = f"handed over{PROJECT}"
"""The name of the passing file by which a notebook gives its work to a window."""
