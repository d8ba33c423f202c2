"""The `entails` command: it parses arguments, calls the library and prints."""

from entails.cli.app import main, run

__all__ = ["main", "run"]
