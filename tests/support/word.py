"""Word files written by hand, for what python-docx cannot make."""

from comparisons.engine.intake.documents.reading import document_text
from tests.support.files import as_zip

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def word_file(body, **parts):
    def relations(targets):
        links = (f'<Relationship Id="{k}" Type="x/{k}" Target="{t}"/>' for k, t in targets.items())
        return f"<Relationships>{''.join(links)}</Relationships>"

    files = {
        "[Content_Types].xml": "<Types/>",
        "_rels/.rels": relations({"officeDocument": "word/main.xml"}),
        "word/_rels/main.xml.rels": relations({name: f"{name}.xml" for name in parts}),
        "word/main.xml": f"<w:document {W}><w:body>{body}</w:body></w:document>",
        **{f"word/{name}.xml": f"<w:{name} {W}>{xml}</w:{name}>" for name, xml in parts.items()},
    }
    return as_zip(files)


def word_text(body, **parts):
    return document_text(word_file(body, **parts), "a.docx")


def word(body, **parts):
    return word_text(body, **parts).markdown


def run(text, look=""):
    return f"<w:r><w:rPr>{look}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(content, settings=""):
    return f"<w:p><w:pPr>{settings}</w:pPr>{content if '<' in content else run(content)}</w:p>"


def clause(text, depth, name=1, more=""):
    return paragraph(
        text, f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{name}"/></w:numPr>{more}'
    )


def field(code, form="", result=None):
    def sign(kind, inside=""):
        return f'<w:r><w:fldChar w:fldCharType="{kind}">{inside}</w:fldChar></w:r>'

    shown = "" if result is None else sign("separate") + run(result)
    begin = sign("begin", form and f"<w:ffData>{form}</w:ffData>")
    return f"{begin}<w:r><w:instrText> {code} </w:instrText></w:r>{shown}{sign('end')}"
