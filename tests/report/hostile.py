"""Names that a page, a chart or a spreadsheet might take for something more than text."""

HOSTILE = [
    "</script><img src=x onerror=alert(1)>",
    '=HYPERLINK("x","y")',
    r"$\frac{$ & {{ 7*7 }}",
    "_é 象",
]
