"""Predicting a parameter from the others: recoverability, and the few parameters that recover the rest."""
