"""XLSX and CSV as work product: tables to be read, and not rows to be imported."""
