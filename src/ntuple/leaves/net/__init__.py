"""A small net as a leaf: what it reads, and how it runs without torch."""
