"""Internal: other people's engines, in which our players sit as guests."""
