"""Everything about a study. docs/architecture.md maps the packages."""
