"""Downloads, caches and progress reports."""
