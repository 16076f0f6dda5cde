"""Reading and writing tables.

Every reader gives a `raw.RawTable`, whose cells are still text; `states` codes them, and `metadata` builds the
languages. `files` chooses the reader:

- CLDF: `cldf`, with `cldf_metadata` and `folder`.
- NEXUS: `nexus`, with `nexus_matrix`.
- Spreadsheets: `delimited`, `workbook` or `frames` gives a `grid.Grid`. `layout` finds the table in it, with
  `header` and `transpose`, and hands it to `long` or to `wide` (with `rows`). `headings` and `spellings` hold the
  vocabulary that they recognise.

`writing` writes a table, with `cldf_out` and `nexus_out`. `tidy` and `graphml` write results.
`safe` makes output atomic.
"""
