"""What a workbook's XML says of each sheet, and openpyxl's streaming reader leaves out.

Its other reader tells all of this, but holds every cell in memory, and makes one for each place in a merged area.
"""

import posixpath
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from openpyxl.utils import coordinate_to_tuple
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.xml.constants import SHEET_MAIN_NS

from tembo_sim.experiment.reading.crossing_out import CrossingOut

_TRUE = ("1", "true")
_LEAST_SEEN = 0.5  # a row's height in points, or a column's width in letters
_FORMULA, _RESULT, _STRIKE = (f"{{{SHEET_MAIN_NS}}}{tag}" for tag in ("f", "v", "strike"))


@dataclass
class Markup:
    merged: dict[int, list[CellRange]] = field(default_factory=dict)  # by their top rows
    unsolved: list[str] = field(default_factory=list)  # the cells that have a formula and no result
    crossing_out: CrossingOut = field(default_factory=CrossingOut)


def _links(archive: ZipFile, part: str) -> dict[str, str]:
    """The paths of the parts that this one refers to, both by their ids and by their kinds."""
    folder, name = posixpath.split(part)
    return {
        key: posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/")
        for link in fromstring(archive.read(posixpath.join(folder, "_rels", f"{name}.rels")))
        for key in (link.attrib["Id"], posixpath.basename(link.attrib["Type"]))
    }


class WorkbookMarkup:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        book = _links(archive, "")["officeDocument"]
        links = _links(archive, book)
        self._paths = {
            sheet.attrib["name"]: links[link]
            for sheet in fromstring(archive.read(book)).iterfind("{*}sheets/{*}sheet")
            for attribute, link in sheet.items()
            if attribute.endswith("}id")
        }
        self._struck_texts = self._struck_items(links.get("sharedStrings"), "{*}si")
        self._struck_formats = self._struck_items(links.get("styles"), "{*}dxfs/{*}dxf")

    def _struck_items(self, part: str | None, items: str) -> set[str]:
        """Their places in the part's list, as a sheet writes them."""
        found = (
            fromstring(self._archive.read(part)).iterfind(items) if part and part in self._archive.namelist() else ()
        )
        return {str(place) for place, item in enumerate(found) if _has_strike(item)}

    def of_sheet(self, title: str) -> Markup:
        markup, row = Markup(), 0
        with self._archive.open(self._paths[title]) as xml:
            for _, element in iterparse(xml):
                tag = element.tag.rpartition("}")[2]
                if tag == "row":
                    row = int(float(element.get("r", row + 1)))
                    self._add_row(markup, element, row)
                    element.clear()
                elif tag == "mergeCell":
                    area = CellRange(element.attrib["ref"])
                    markup.merged.setdefault(area.min_row, []).append(area)
                elif tag == "col" and _is_hidden(element, "width"):
                    first, last = (int(element.attrib[end]) for end in ("min", "max"))
                    markup.crossing_out.hidden_columns.append(range(first - 1, last))
                elif tag == "conditionalFormatting" and any(map(self._may_strike, element)):
                    markup.crossing_out.by_condition.append(element.get("sqref", "this sheet"))
        return markup

    def _may_strike(self, rule: Element) -> bool:
        return rule.get("dxfId") in self._struck_formats or _has_strike(rule)

    def _add_row(self, markup: Markup, cells: Element, row: int) -> None:
        if _is_hidden(cells, "ht"):
            markup.crossing_out.hidden_rows.add(row)
        for place, cell in enumerate(cells):
            if _is_unsolved(cell):
                markup.unsolved.append(cell.attrib["r"])
            if cell.findtext(_RESULT) in self._struck_texts if cell.get("t") == "s" else _has_strike(cell):
                column = coordinate_to_tuple(cell.attrib["r"])[1] - 1 if "r" in cell.attrib else place
                markup.crossing_out.mixed.setdefault(row, set()).add(column)


def _has_strike(element: Element) -> bool:
    return any(strike.get("val", "1") in _TRUE for strike in element.iter(_STRIKE))


def _is_hidden(element: Element, size: str) -> bool:
    return element.get("hidden") in _TRUE or float(element.get(size, 1)) < _LEAST_SEEN


def _is_unsolved(cell: Element) -> bool:
    is_empty_text = cell.get("t") == "str"
    return cell.find(_FORMULA) is not None and not cell.findtext(_RESULT) and not is_empty_text
