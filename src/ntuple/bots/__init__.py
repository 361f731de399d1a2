"""Players that are not compiled: a function in Python, or a program in any language."""
