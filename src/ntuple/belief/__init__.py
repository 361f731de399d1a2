"""Internal: what one seat can know about the cards that it cannot see."""
