"""Implications between parameters: their syntax, the search for them, and checks of the user's own."""
