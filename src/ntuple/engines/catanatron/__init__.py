"""Catanatron: our players in its engine, and its games in ours. Needs the `catanatron` extra.

Catanatron (github.com/bcollazo/catanatron) is GPL software. It is imported, and none of it is here.
"""
