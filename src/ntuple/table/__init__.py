"""A person's game against bots: what `ntuple play` serves."""
