# A builder without search, who makes the best build that it can afford.
kind: builder
name: fast
