"""The syntax of rules and conditions, and their truth in a table's cells."""
