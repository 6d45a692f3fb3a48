"""The site: settings, URLs, serving and the `blindbench` command."""
