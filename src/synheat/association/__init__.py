"""Association between two parameters: the null model, the pair test, the score and clusters."""
