"""The page and the HTTP API, which need the `serve` extra, and the service behind them, which does not."""
