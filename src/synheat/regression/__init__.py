"""Logistic regression with latent effects for descent, contact and area."""
