"""Trees of languages, and matrices for tree programs."""
