"""Switches: small changes to whom a search robs, where it builds roads and whom it trades with."""
