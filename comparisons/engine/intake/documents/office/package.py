"""The XML parts inside a Word or Excel file, and how they point at each other."""

import posixpath
import zipfile
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element


class Relation(NamedTuple):
    kind: str
    target: str  # a part's path, or an address outside the file


Relations = dict[str | None, Relation]


def value(element: Element | None, path: str, default: str = "") -> str:
    found = None if element is None else element.find(path)
    return default if found is None else found.get("val", default)


def is_on(switch: Element | None) -> bool:
    return switch is not None and switch.get("val") not in ("0", "false", "off", "none")


class Package:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        self._names = {name.lower(): name for name in archive.namelist()}

    def has(self, path: str) -> bool:
        return path.lower() in self._names

    def read(self, path: str) -> bytes:
        return self.archive.read(self._names[path.lower()])

    def xml(self, path: str) -> Element:
        """Without namespaces, in which alone the strict and the usual format differ."""
        if not self.has(path):
            return Element("missing")
        data = self.read(path)
        if b"<!DOCTYPE" in data[:2000]:
            raise ValueError("Word and Excel write no entities of their own")
        root = ElementTree.fromstring(data)
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
            element.attrib = {key.rpartition("}")[2]: text for key, text in element.items()}
        return root

    def relations(self, part: str) -> Relations:
        folder, name = posixpath.split(part)
        found = {}
        for link in self.xml(posixpath.join(folder, "_rels", f"{name}.rels")):
            target = link.get("Target", "")
            if link.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join(folder, target)).lstrip("/")
            found[link.get("Id")] = Relation(link.get("Type", "").rpartition("/")[2], target)
        return found

    def related(self, part: str, *kinds: str) -> list[str]:
        return [link.target for link in self.relations(part).values() if link.kind in kinds]
