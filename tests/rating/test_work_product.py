"""Redlines, files and quotations, from the upload to the lawyer and the judge."""

import io
import json
import re
from html import unescape

import docx
import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from openpyxl.comments import Comment
from openpyxl.drawing.image import Image as SheetImage
from openpyxl.workbook.defined_name import DefinedName
from PIL import Image

from benchmarks.rig.contracts import contract, redlined
from comparisons.models import Answer
from comparisons.rating.reading_time import expected_pace
from comparisons.review import decisions
from comparisons.running import opening
from tests.support.files import as_docx, as_xlsx
from tests.support.studies import Desk, do_jobs, draft_study
from tests.support.work_product import LEASE, edited

pytestmark = pytest.mark.django_db

MARKER = "Zqxmarker"
TASK = {"7/question.txt": "Mark up the lease.", "7/documents/Lease.md": LEASE}


def opened(round):
    decisions.accept_proposals(round)
    opening.open_study(round)
    return round


def picture():
    Image.new("L", (9, 9)).save(data := io.BytesIO(), "PNG")
    return data


def marked_docx():
    document = docx.Document()
    properties = document.core_properties
    for name in ("author", "title", "subject", "keywords", "comments", "last_modified_by"):
        setattr(properties, name, MARKER)
    section = document.sections[0]
    section.header.paragraphs[0].text = section.footer.paragraphs[0].text = MARKER
    style = document.styles.add_style(MARKER, 1)
    paragraph = document.add_paragraph("Rent is due.", style)
    document.add_comment(paragraph.runs, "Check the date.", author=MARKER, initials=MARKER)
    paragraph.add_run(MARKER).font.hidden = True
    shape = document.add_picture(picture())._inline.docPr
    shape.attrib.update({"descr": MARKER, "name": MARKER, "title": MARKER})
    document.save(data := io.BytesIO())
    return data.getvalue()


def marked_xlsx():
    book = openpyxl.Workbook()
    book.properties.creator = book.properties.title = book.properties.lastModifiedBy = MARKER
    sheet = book.active
    sheet.title = MARKER
    sheet.append(["Tenant", "Rent"])
    sheet.append(["Ondry", 1200])
    sheet["B2"].comment = Comment(f"{MARKER}:\nPlus VAT.", MARKER)
    sheet["A2"].hyperlink = f"https://{MARKER}.example/"
    sheet.oddHeader.center.text = sheet.oddFooter.left.text = MARKER
    sheet.add_image(SheetImage(picture()), "D1")
    book.defined_names[MARKER] = DefinedName(MARKER, attr_text=f"{MARKER}!$B$2")
    book.create_sheet(f"Notes by {MARKER}").append(["None."])
    hidden = book.create_sheet("Workings")
    hidden.append([MARKER])
    hidden.sheet_state = "hidden"
    book.save(data := io.BytesIO())
    return data.getvalue()


def test_no_marker_in_any_part_of_a_file_reaches_a_lawyer(load):
    files = {
        "7/Alpha/note.txt": "See the files.",
        f"7/Alpha/{MARKER}.docx": marked_docx(),
        f"7/Alpha/{MARKER}.xlsx": marked_xlsx(),
        "7/Beta/note.txt": "Nothing is due.",
    }
    desk = Desk(opened(load(TASK | files)), "a")
    desk.look()
    for words in ("Rent is due.", "Check the date.", "Ondry", "Plus VAT.", "Table 2", "[picture]"):
        assert words in desk.page
    stored = json.dumps(list(Answer.objects.values_list("text", "html")))
    assert MARKER.lower() not in (desk.page + stored).lower()


def test_a_note_is_pasted_with_its_files(organiser, account):
    round = draft_study(organiser=account)
    files = [
        SimpleUploadedFile("b.xlsx", as_xlsx(A=[["Tenant", "Rent"], ["Ondry", 5]])),
        SimpleUploadedFile("a.docx", as_docx("Rent is due.")),
    ]
    fields = {"system": "Delta", "answer": "See both.", "status": "answered", "run": 1}
    address = f"/studies/trial/tasks/{round.tasks.first().pk}/answer/"
    reply = organiser.post(address, fields | {"document": files})
    do_jobs()
    page = organiser.get(reply.url, follow=True).text
    assert "a.docx: headers and footers are left out." in page
    html = Answer.objects.get(text__startswith="See both.").html
    assert re.findall('class="caption">(.*?)<', html) == ["Note", "Document", "Table"]


def test_a_quotation_leads_to_its_place_and_a_document_can_be_searched(load):
    answers = {
        "7/Alpha.md": 'Clause 2.2 says "keep the Premises in good repair".',
        "7/Beta.md": 'Clause 2.2 says "keep the Premises in perfect repair".',
    }
    desk = Desk(opened(load(TASK | answers)), "a")
    desk.look()
    assert desk.page.count("not found in the documents") == 1
    address = unescape(re.search(r'class="quotation" href="(.*?)#', desk.page)[1])
    assert 'id="found">keep the Premises in good repair</mark>' in desk.client.get(address).text
    bare = address.partition("?")[0]
    assert desk.client.get(bare, {"q": "PREMIS"}).text.count('class="hit"') == 2
    for odd in ({"q": "<script>\x00"}, {"at": "9-1"}, {"at": "1-99999999"}):
        assert "<mark" not in desk.client.get(bare, odd).text
    assert Desk(opened(draft_study(slug="other")), "b").client.get(address).status_code != 200


def test_the_organiser_sees_the_pair_as_the_lawyers_did(load, organiser, account):
    answers = {"7/Alpha.md": edited("thirty", "sixty"), "7/Beta.md": "I would not sign it."}
    round = opened(load(TASK | answers))
    round.study.organisers.add(account)
    desk = Desk(round, "a")
    desk.look()
    desk.vote("left")
    pair = organiser.get(f"/studies/trial/results/pairs/{round.comparisons.get().pk}/")
    for page in (desk.page, pair.text):
        assert "<del>thirty</del><ins>sixty</ins>" in page and "no revised copy" in page


def test_the_forecast_follows_what_there_is_to_read(load):
    paragraphs = contract(10)
    task = {"7/question.txt": "Mark it up.", "7/Alpha.md": redlined(paragraphs, 2, seed=1)}
    words = len(" ".join(paragraphs).split())
    whole = expected_pace(load(task)).pair_seconds
    assert whole == pytest.approx(30 + 2 * words / 4, rel=0.02)
    folded = expected_pace(load({"7/documents/Draft.md": "\n\n".join(paragraphs), **task}))
    of_document = 1000 / 3 / 4  # its first thousand words, once in three pairs
    assert 60 < folded.pair_seconds - of_document < 30 + 2 * (2 * 140) / 4
