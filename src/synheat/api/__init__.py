"""The public functions that take a table. Each hands the parts of a `Study` to a stage."""
