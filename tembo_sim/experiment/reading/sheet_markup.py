"""What a workbook's XML says of each sheet, and openpyxl's streaming reader leaves out.

Its other reader tells all of this, but holds every cell in memory, and makes one for each place in a merged area.
"""

import posixpath
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from openpyxl.worksheet.cell_range import CellRange


@dataclass
class Markup:
    merged: dict[int, list[CellRange]] = field(default_factory=dict)  # by their top rows
    unsolved: list[str] = field(default_factory=list)  # the cells that have a formula and no result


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

    def of_sheet(self, title: str) -> Markup:
        markup = Markup()
        with self._archive.open(self._paths[title]) as xml:
            for _, element in iterparse(xml):
                tag = element.tag.rpartition("}")[2]
                if tag == "mergeCell":
                    area = CellRange(element.attrib["ref"])
                    markup.merged.setdefault(area.min_row, []).append(area)
                elif tag == "row":
                    markup.unsolved += [cell.attrib["r"] for cell in element if _is_unsolved(cell)]
                    element.clear()
        return markup


def _is_unsolved(cell: Element) -> bool:
    is_empty_text = cell.get("t") == "str"
    return cell.find("{*}f") is not None and not cell.findtext("{*}v") and not is_empty_text
