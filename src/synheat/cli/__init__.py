"""The commands. They parse, call and print; nothing is computed here."""
