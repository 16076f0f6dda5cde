"""An analysis on disk: the folder of results, and ``result.json``."""
