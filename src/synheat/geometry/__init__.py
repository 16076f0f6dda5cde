"""Distances, neighbour graphs, eigenmaps, sweeps and the landscape."""
