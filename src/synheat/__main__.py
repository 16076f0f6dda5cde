"""``python -m synheat``."""

from synheat.cli.main import main

if __name__ == "__main__":
    main()
