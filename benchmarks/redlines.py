"""What long documents cost: working out a redline, painting a pair of them, and reading a PDF.

    python -m benchmarks.redlines

Each pair is of a contract that the server has not seen, so nothing that it keeps can help.
"""

import io
import shutil
import statistics
from functools import partial
from pathlib import Path

import pdfplumber
from fpdf import FPDF
from playwright.sync_api import Page, sync_playwright

from benchmarks.desk import WATCH
from benchmarks.rig.answers import made_up_answers
from benchmarks.rig.contracts import contract, redlined
from benchmarks.rig.reading import glance
from benchmarks.rig.site import installed
from benchmarks.timing import seconds
from comparisons.engine.against_documents.documents import TaskDocument
from comparisons.engine.against_documents.redlines.revisions import revisions_in
from comparisons.engine.blinding.parts import render_unblinded
from comparisons.engine.intake.documents.reading import document_text

PAIRS = 24
WARM_UP = 3
SCREEN = {"width": 1440, "height": 900}


def working_out(pages: int, share_changed: float) -> float:
    paragraphs = contract(pages)
    source = render_unblinded("\n\n".join(paragraphs))
    answer = render_unblinded(redlined(paragraphs, int(share_changed * len(paragraphs)), 1))
    return seconds(lambda: revisions_in(answer, [TaskDocument("", "", source)]), repeats=5)


def growth() -> None:
    for share in (0.02, 0.85):
        short, long = (working_out(pages, share) for pages in (30, 300))
        print(
            f"{share:.0%} of clauses changed: 300 pages take {long / short:.1f}× 30 pages", end=""
        )
        print(f" ({1000 * long:.0f} ms and {1000 * short:.0f} ms)")


def write_redlines(folder: Path) -> Path:
    for task in range(PAIRS + 1):
        paragraphs = contract(40, seed=task)
        files = {
            "question.txt": "We act for the customer. Mark up the supplier's draft.",
            "documents/Agreement.md": "\n\n".join(paragraphs),
            "Alpha.md": redlined(paragraphs, 5, seed=1),
            "Beta.md": redlined(paragraphs, 5, seed=2, is_tracked=False),
        }
        (folder / str(task) / "documents").mkdir(parents=True)
        for name, text in files.items():
            (folder / str(task) / name).write_text(text, encoding="utf-8")
    return folder


def next_pair(page: Page) -> float:
    page.bring_to_front()
    glance(page)
    page.evaluate(WATCH)
    page.keyboard.press("1")
    return float(page.evaluate("() => window.took"))


def painting() -> None:
    with installed() as site, sync_playwright() as playwright:
        site.serve()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        studies = {
            "ordinary": made_up_answers(site.folder / "answers.jsonl", PAIRS + 1, 2),
            "redlines": write_redlines(site.folder / "redlines"),
        }
        pages = {}
        for study, answers in studies.items():
            site.run("import", study, answers)
            site.run("open", study, "--accept-flags")
            page = pages[study] = browser.new_page(viewport=SCREEN)  # type: ignore[arg-type]
            page.goto(site.run("invite", study, "rater@example.org").split()[1])
            page.get_by_role("checkbox").check()
            page.get_by_role("button", name="Continue").click()
            page.get_by_role("button", name="Start").click()
        times: dict[str, list[float]] = {study: [] for study in pages}
        heights = []
        for _pair in range(PAIRS):
            for study, page in pages.items():
                times[study].append(next_pair(page))
            heights.append(
                page.evaluate("document.documentElement.scrollHeight") / SCREEN["height"]
            )
        ordinary, redlines = (statistics.median(some[WARM_UP:]) for some in times.values())
        print(
            f"Two redlines of 40 pages are painted in {redlines / ordinary:.1f}× the time", end=""
        )
        print(f" of an ordinary pair ({redlines:.0f} ms and {ordinary:.0f} ms)")
        print(f"With five changes each, they take at most {max(heights):.1f} screens")


def plain_text(data: bytes) -> None:
    with pdfplumber.open(io.BytesIO(data)) as document:
        for page in document.pages:
            page.extract_text()
            page.close()


def reading_a_pdf() -> None:
    document = FPDF()
    document.set_margin(25)
    document.add_page()
    document.set_font("Times", size=11)
    for paragraph in contract(600):
        document.multi_cell(0, 6, paragraph)
        document.ln(4)
        if document.page_no() == 300:
            break
    data = bytes(document.output())
    own = seconds(partial(document_text, data, "contract.pdf"))
    plain = seconds(partial(plain_text, data))
    print(f"A PDF of 300 pages is read in {own / plain:.2f}× the time", end="")
    print(f" of pdfplumber's plain text ({own:.0f} s and {plain:.0f} s)")


if __name__ == "__main__":
    growth()
    painting()
    reading_a_pdf()
