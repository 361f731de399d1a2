"""JSettlers: our players as clients of its server, against its robots. Needs Java and its jar.

JSettlers (github.com/jdmonin/JSettlers2) is GPL software. It is run, and none of it is here.
"""
