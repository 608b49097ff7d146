"""A widget as an SVG drawing.

Given a whole tree of widgets, Qt's generator misplaces every clip and lets what is scrolled out of sight spill over.
So each widget is drawn alone, at the origin, and the drawings are placed and clipped here.
"""

import base64
import io
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from PySide6.QtCore import QBuffer, QPoint, QRect
from PySide6.QtGui import QFont, QFontInfo, QPainter, QRegion
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from mlexplorer.gui.widgets.theme import theme

_SVG, _XLINK = "http://www.w3.org/2000/svg", "http://www.w3.org/1999/xlink"
_FONTS, _FIXED_FONTS = "Helvetica, Arial, sans-serif", "Menlo, Consolas, monospace"
_OVERSAMPLING = 2
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class Piece:
    corner: QPoint
    room: QRect
    """The part of the picture that it may draw in."""
    svg: bytes


def pieces_of(root: QWidget) -> list[Piece]:
    """From the back to the front. Only this needs the window's thread."""
    return [Piece(corner, room, _with_known_fonts(_alone(widget))) for widget, corner, room in in_sight(root)]


def composed(pieces: list[Piece], title: str) -> bytes:
    whole = pieces[0].room
    size, box = _size_of(whole), f"0 0 {whole.width()} {whole.height()}"
    svg = Element("svg", {"xmlns": _SVG, "xmlns:xlink": _XLINK, "version": "1.1", "viewBox": box, **size})
    SubElement(svg, "title").text = _NOT_IN_XML.sub(" ", title)
    SubElement(svg, "rect", size, fill=theme().card)
    definitions = SubElement(svg, "defs")
    for index, piece in enumerate(pieces):
        corner, room, own = piece.corner, piece.room, _parsed(piece.svg, f"w{index}-")
        if not (groups := [group for group in own.findall("g") if len(group)]):
            continue
        for image in own.iterfind(".//image[@image-rendering='optimizeSpeed']"):
            _keep_pixels_square(image)
        own_room = room.translated(-corner)
        edges = {"x": str(own_room.x()), "y": str(own_room.y()), **_size_of(room)}
        SubElement(SubElement(definitions, "clipPath", id=f"w{index}"), "rect", edges)
        definitions.extend(own.findall("defs/*"))
        place = {"transform": f"translate({corner.x()} {corner.y()})", "clip-path": f"url(#w{index})"}
        SubElement(svg, "g", place).extend(groups)
    return bytes(ElementTree.tostring(svg, "utf-8", xml_declaration=True))


def _keep_pixels_square(image: Element) -> None:
    """Some programs blur an enlarged picture, whatever the file asks for. So it is stored enlarged."""
    from PIL import Image

    kind, data = image.attrib["xlink:href"].split(",")
    picture = Image.open(io.BytesIO(base64.b64decode(data)))
    across, down = float(image.attrib["width"]) / picture.width, float(image.attrib["height"]) / picture.height
    if max(across, down) > 1:
        size = picture.width * math.ceil(_OVERSAMPLING * across), picture.height * math.ceil(_OVERSAMPLING * down)
        picture.resize(size, Image.Resampling.NEAREST).save(png := io.BytesIO(), "PNG")
        image.set("xlink:href", f"{kind},{base64.b64encode(png.getvalue()).decode()}")


def _size_of(box: QRect) -> dict[str, str]:
    return {"width": str(box.width()), "height": str(box.height())}


def in_sight(root: QWidget) -> Iterator[tuple[QWidget, QPoint, QRect]]:
    """From the back to the front: each widget, its corner, and the part of the root that it may draw in."""

    def within(widget: QWidget, room: QRect) -> Iterator[tuple[QWidget, QPoint, QRect]]:
        corner = widget.mapTo(root, QPoint())
        if not (room := room.intersected(QRect(corner, widget.size()))).isEmpty():
            yield widget, corner, room
            for child in widget.children():
                if isinstance(child, QWidget) and not child.isHidden() and not child.isWindow():
                    yield from within(child, room)

    return within(root, root.rect())


def _with_known_fonts(svg: bytes) -> bytes:
    """Qt writes its own aliases, such as "Sans Serif". Name the font in use, and then some that are like it."""

    def known(found: re.Match[bytes]) -> bytes:
        font = QFontInfo(QFont(found[1].decode()))
        family = re.sub(r"[^\w .-]", "", font.family())
        return f"font-family=\"'{family}', {_FIXED_FONTS if font.fixedPitch() else _FONTS}\"".encode()

    return re.sub(rb'font-family="([^"]*)"', known, svg)


def _alone(widget: QWidget) -> bytes:
    """Without its children."""
    buffer, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setResolution(widget.logicalDpiX())
    generator.setSize(widget.size())
    generator.setViewBox(widget.rect())
    with QPainter(generator) as painter:
        QWidget.render(widget, painter, QPoint(), QRegion(), QWidget.RenderFlag(0))  # a plot has another `render`
    return bytes(buffer.data().data())


def _parsed(text: bytes, prefix: str) -> Element:
    """With `prefix` before each of its ids."""
    svg = ElementTree.fromstring(_NOT_IN_XML.sub(" ", text.decode(errors="replace")))
    for element in reversed(list(svg.iter())):
        element.tag = element.tag.removeprefix(f"{{{_SVG}}}")
        element.attrib = {
            key.replace(f"{{{_XLINK}}}", "xlink:"): prefix + value
            if key == "id"
            else value.replace("url(#", f"url(#{prefix}")
            for key, value in element.attrib.items()
        }
        element[:] = [child for child in element if child.tag != "g" or len(child)]  # most groups hold nothing
    return svg
