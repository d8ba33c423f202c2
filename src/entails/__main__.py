"""Run the command as `python -m entails`."""

from entails.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
