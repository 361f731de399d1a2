"""Making a result again from its record."""
