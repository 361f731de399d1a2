"""From the names in a config to the things themselves: runs, files, leaves, players and arms."""
