"""What people read: tables, plots, cards and progress."""
