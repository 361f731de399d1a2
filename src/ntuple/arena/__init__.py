"""Playing batches of games: seeds, seating, swapped pairs and statistics."""
