"""The analysis for a reader: findings in plain words, one offline page, and a view for notebooks."""

from synheat.report.document import notebook_html, page

__all__ = ["notebook_html", "page"]
