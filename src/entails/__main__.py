"""Run the command as `python -m entails`."""

from entails.cli import run

if __name__ == "__main__":
    run()
