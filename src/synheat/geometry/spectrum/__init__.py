"""The solvers of L psi = lambda D psi. Callers need only `component.split_components` and `solve.solve`."""
