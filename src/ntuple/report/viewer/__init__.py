"""The game viewer: what a page holds for the scripts of `templates/viewer/`."""
