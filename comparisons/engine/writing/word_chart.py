"""Bars as a chart of Word's own (ECMA-376, part 1, § 21.2), so it needs no font of ours."""

from xml.sax.saxutils import escape, quoteattr

from docx.document import Document
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Mm

from comparisons.engine.spreadsheet import workbook
from comparisons.engine.writing.blocks import Bars

ACCENT = "1F5C73"
# The fill of each series, and the ink of the counts on it.
COLOURS = ((ACCENT, "FFFFFF"), ("A9C3CD", "000000"), ("E6E2D8", "000000"))
BAR_HEIGHT = Mm(8)
LEGEND_HEIGHT = Mm(13)
MOST_HEIGHT = Mm(220)
SHEET = "Data"


def add_chart(document: Document, bars: Bars, width: int) -> None:
    package = document.part.package
    assert package
    # Word opens this workbook when someone edits the chart.
    names, counts = zip(*bars.series, strict=True)
    data = workbook([(SHEET, [("", *names), *zip(bars.labels, *counts, strict=True)])])
    data_name = package.next_partname("/word/embeddings/data%d.xlsx")
    data_part = Part(data_name, CONTENT_TYPE.SML_SHEET, data, package)
    chart_name = package.next_partname("/word/charts/chart%d.xml")
    chart = Part(chart_name, CONTENT_TYPE.DML_CHART, _chart_xml(bars).encode(), package)
    chart.load_rel(RELATIONSHIP_TYPE.PACKAGE, data_part, "rId1")
    link = document.part.relate_to(chart, RELATIONSHIP_TYPE.CHART)
    height = min(MOST_HEIGHT, LEGEND_HEIGHT + BAR_HEIGHT * len(bars.labels))
    drawing = f"""
        <w:drawing {nsdecls("w", "wp", "a", "c", "r")}><wp:inline>
          <wp:extent cx="{width}" cy="{height}"/>
          <wp:docPr id="{document.part.next_id}" name="Chart" descr={quoteattr(bars.description)}/>
          <a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/chart">
            <c:chart r:id="{link}"/>
          </a:graphicData></a:graphic>
        </wp:inline></w:drawing>"""
    document.add_paragraph().add_run().element.append(parse_xml(drawing.strip()))


def _chart_xml(bars: Bars) -> str:
    series = "".join(_series_xml(bars, number) for number in range(len(bars.series)))
    return f"""<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
        <c:chartSpace {nsdecls("c", "a", "r")}>
          <c:roundedCorners val="0"/>
          <c:chart>
            <c:autoTitleDeleted val="1"/>
            <c:plotArea>
              <c:barChart>
                <c:barDir val="bar"/><c:grouping val="percentStacked"/><c:varyColors val="0"/>
                {series}
                <c:gapWidth val="45"/><c:overlap val="100"/><c:axId val="1"/><c:axId val="2"/>
              </c:barChart>
              <c:catAx>
                <c:axId val="1"/><c:scaling><c:orientation val="maxMin"/></c:scaling>
                <c:delete val="0"/><c:axPos val="l"/>
                <c:majorTickMark val="none"/><c:minorTickMark val="none"/>
                <c:tickLblPos val="nextTo"/><c:crossAx val="2"/>
              </c:catAx>
              <c:valAx>
                <c:axId val="2"/><c:scaling><c:orientation val="minMax"/></c:scaling>
                <c:delete val="1"/><c:axPos val="t"/><c:crossAx val="1"/>
                <c:crossBetween val="between"/>
              </c:valAx>
            </c:plotArea>
            <c:legend><c:legendPos val="b"/><c:overlay val="0"/></c:legend>
          </c:chart>
          <c:spPr><a:noFill/><a:ln><a:noFill/></a:ln></c:spPr>
          {_ink_xml("000000")}
          <c:externalData r:id="rId1"><c:autoUpdate val="0"/></c:externalData>
        </c:chartSpace>"""


def _series_xml(bars: Bars, number: int) -> str:
    (name, counts) = bars.series[number]
    (fill, ink) = COLOURS[number]
    column = "BCD"[number]
    last = len(counts) + 1
    return f"""
        <c:ser>
          <c:idx val="{number}"/><c:order val="{number}"/>
          <c:tx>{_cells_xml("str", f"${column}$1", [name])}</c:tx>
          <c:spPr><a:solidFill><a:srgbClr val="{fill}"/></a:solidFill></c:spPr>
          <c:invertIfNegative val="0"/>
          <c:dLbls>
            <c:numFmt formatCode="0;;" sourceLinked="0"/>
            {_ink_xml(ink)}
            <c:showLegendKey val="0"/><c:showVal val="1"/><c:showCatName val="0"/>
            <c:showSerName val="0"/><c:showPercent val="0"/><c:showBubbleSize val="0"/>
          </c:dLbls>
          <c:cat>{_cells_xml("str", f"$A$2:$A${last}", list(bars.labels))}</c:cat>
          <c:val>{_cells_xml("num", f"${column}$2:${column}${last}", [*map(str, counts)])}</c:val>
        </c:ser>"""


def _cells_xml(kind: str, cells: str, values: list[str]) -> str:
    points = "".join(
        f'<c:pt idx="{number}"><c:v>{escape(value)}</c:v></c:pt>'
        for number, value in enumerate(values)
    )
    cache = f'<c:{kind}Cache><c:ptCount val="{len(values)}"/>{points}</c:{kind}Cache>'
    return f"<c:{kind}Ref><c:f>{SHEET}!{cells}</c:f>{cache}</c:{kind}Ref>"


def _ink_xml(colour: str) -> str:
    return f"""
        <c:txPr><a:bodyPr/><a:p><a:pPr><a:defRPr sz="900">
          <a:solidFill><a:srgbClr val="{colour}"/></a:solidFill>
        </a:defRPr></a:pPr></a:p></c:txPr>"""
