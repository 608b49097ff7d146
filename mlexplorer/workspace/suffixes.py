"""The endings of the program's own files. Knowing them does not take the time that loading their readers does."""

PROJECT = ".mlexp"
LESSON = ".mllesson"
HANDWRITTEN_LESSON = ".toml"
LESSON_DRAFT = ".mldraft"
