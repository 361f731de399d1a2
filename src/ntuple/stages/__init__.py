"""One module for each stage: a typed config in, a logged run out."""
