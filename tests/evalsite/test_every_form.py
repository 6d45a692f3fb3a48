"""Walks every form of the organiser's, at every stage, and sends it doubled and stale."""

import inspect
import re
from contextlib import contextmanager
from urllib.parse import parse_qsl, unquote, urldefrag, urljoin, urlsplit

import lxml.html
import pytest
from django.core import signing
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.template.library import SimpleNode
from django.urls import resolve

from comparisons.models import Round
from comparisons.publishing.protocol import note_amendment
from comparisons.studies.creating import create_study
from comparisons.studies.forms import tickets
from evalsite import study_urls as urls
from tests.support import rich_study
from tests.support.forms import asked, forms_in
from tests.support.judges import scripted
from tests.support.site import ROOT

pytestmark = pytest.mark.django_db

DOWNLOADS = (
    "download",
    "workbook",
    "plot",
    "published-file",
    "task-sheet",
    "task-document",
    "memo-file",
    "static-site",
    "bank-document",
)
# These are slow, and have no form. One that gained a form would be missed among the templates.
FIGURES = (
    "checks",
    "agreement",
    "scores",
    "failures",
    "gradings",
    "pairs",
    "judged",
    "rag",
    "log",
    "by-task",
    "by-kind",
    "products",
    "product",
)
# Folders of templates that no organiser gets.
NO_STUDY = (
    "administration",
    "annotators",
    "rating",
    "collector",
    "contributor",
    "lawyer",
    "vendor",
)
NOT_A_FORM = {"rich-text"}  # a script asks it for text, and it stores nothing
# Each object of these has a page with other forms, so all are visited.
EACH_ONE = ("run", "answer", "judge-prompts", "bank-task")
# These buttons store nothing: they show an estimate.
ONLY_SHOW = ("See what will be sent", "Update the estimate")
# These never act until their consequences have been agreed to.
SAID_FIRST = (
    "End access",
    "Withdraw the invitation",
    "Erase",
    "Exclude",
    "Reverse",
    "Close the study",
    "Undo this import",
    "Remove the task and all its answers",
    "Remove it and all its answers",
    "Remove the judge",
    "Correct it, and have it rated again",
    "Dismiss",
    "Register the protocol",
    "Record the withdrawal",
    "Hand all the work to the lawyers",
    "Retire",
    "Show them their results",
)
# They come filled in, but with a proposal or under a check of their own, and not as an `EditForm`.
NOT_EDITS = {
    "answer": "a rewrite carries the version of its text",
    "rubric": "the criteria carry the version of their rubric",
    "upload": "any change is previewed again before it is imported",
    "words": "a proposal, for words on which nobody has ruled",
    "plan": "a calculator",
    "start": "a new study",
    "bank": "the split of tasks that are new to the round",
    "community": "the work of someone new",
    "vendors": "a proposed date",
    "people": "the role of someone new",
    "practice": "a new practice pair",
    "paste": "a new answer",
    "blinding": "a new rule",
    "judges": "a new judge",
    **dict.fromkeys(["collect", "run", "run-judge", "run-rag"], "the options of a run"),
}
# For each page with an `EditForm`: a field with two new values, and another field with one.
EDITS = {
    "settings": ("consent_text", "Theirs", "Mine", "public_title", "A pilot"),
    "task": ("other_tags", "court: High", "court: Low", "author", "Anna"),
    "task-reports": ("facts", "Theirs", "Mine", "text", "Is it late?"),
    "system": ("aliases", "Veridax", "Lexovar", "kind", "chatbot"),
    "classes": (r"system_\d+", "model", "lawyer", r"system_\d+", "chatbot"),
    "rater": ("quota", "7", "8", "years", "12"),
    "protocol": ("rationale", "Theirs", "Mine", "withdrawal_rule", "Never"),
    "scales": ("form-0-weight", "7", "8", "form-1-weight", "3"),
    "rubric": ("reference", "Theirs", "Mine", "form-0-group", "Time"),
    "judge-prompts": ("maker", "Theirs", "Mine", "name", "Renamed"),
    "judges": ("sample_percent", "40", "50", "decider", "recheck"),
    "edit-memo": ("recommendation", "Theirs", "Mine", "question", "Which?"),
    "benchmark": ("copy_address", "https://a.example", "https://b.example", None, None),
    "community": ("call", "Theirs", "Mine", None, None),
    "bank": ("wanted_note", "Theirs", "Mine", None, None),
    "vendors": (r"system_\d+", "True", "False", None, None),
    "member": ("roles", "rates", "reviews", None, None),
    "collect": ("max_turns", "2", "3", None, None),
}
# The first stores something new, and the second is gone once a colleague has decided it.
SEEN_ONCE = ("new-task", "application")
NO_EDITS = ("unanswered", "ready")
# What a person would enter in an empty field, where any words would not do.
ENTERED = {
    "emails": "new@example.org",
    "name": "trial",
    "email": "new@example.org",
    "address": "new-benchmark",
    "system": "Lexovar",
    "text": "Six years.",
    "budget-lawyers": "3",
    "budget-hours_each": "2",
}


def route_of(url):
    return resolve(unquote(urlsplit(url).path)).url_name


@contextmanager
def taken_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


@contextmanager
def storing_nothing():
    writes = []

    def watch(execute, sql, *rest):
        if re.match("INSERT|UPDATE|DELETE", sql) and "django_session" not in sql:
            writes.append(sql)
        return execute(sql, *rest)

    with connection.execute_wrapper(watch):
        yield
    assert writes == []


def crawl(client, only=None):
    """One of each kind of form and button, on one of each kind of page."""
    waiting = [only or "/studies/"]
    visited = set()
    forms = {}
    while waiting:
        url = waiting.pop(0)
        route = route_of(url)
        query = dict(parse_qsl(urlsplit(url).query, keep_blank_values=True))
        options = {name: query[name] for name in ("edit", "only", "task") if name in query}
        kind = (urlsplit(url).path if route in EACH_ONE else route, str(options))
        if kind in visited or route in DOWNLOADS or route in FIGURES:
            continue
        visited.add(kind)
        reply = client.get(url, follow=True)
        assert reply.status_code == 200, url
        page = lxml.html.fromstring(reply.text)
        links = [urljoin(url, link) for link in page.xpath("//a/@href")]
        if not only:
            waiting += [urldefrag(link).url for link in links if link.startswith("/studies/")]
        elif route_of(only) == "benchmark":
            waiting += [link for link in links if re.search("/(bank|community|vendors)/", link)]
        if route == "practice":  # a list chooses the task, and not a link
            waiting.append(f"{urlsplit(url).path}?task=t2")
        if route == "replies":  # likewise
            waiting.append(f"{urlsplit(url).path}?only=wrong")
        for form in forms_in(reply):
            names = sorted({re.sub(r"\d+", "", name) for name in form.fields})
            forms.setdefault((route_of(form.action), form.button, str(names)), form)
    return forms


def filled(form):
    entered = {}
    for field in form.element.inputs:
        is_needed = field.get("required") is not None or field.name in ("emails", "files")
        is_needed |= field.name in ("text", "answer") and route_of(form.action) == "paste"
        if not is_needed or any(form.fields.get(field.name, [])):
            continue
        if field.tag == "select":
            entered[field.name] = field.value_options[-1]
        elif field.get("type") == "file":
            entered[field.name] = SimpleUploadedFile("a.csv", b"question\nIs it late?")
        elif field.get("type") in ("radio", "checkbox"):
            entered[field.name] = field.get("value", "on")
        else:
            entered[field.name] = ENTERED.get(field.name, "Some words")
    if form.element.get("id") == "invite" and route_of(form.action) == "collectors":
        entered |= {"new_system": "Lexovar", "new_emails": "new@example.org"}
    if chosen := form.element.xpath(".//input[@name='chosen']"):
        entered["chosen"] = chosen[0].get("value")
    if "decision" in form.pressed:
        entered["comment"] = "Name the court."
    if route_of(form.action) == "start":
        entered["starter_language"] = ""
    if form.pressed.get("ruling") == "partly":
        entered["percent"] = "50"
    if form.pressed.get("cure") == "correct":
        entered["text"] = "Is it late?"
    return entered


def act(client, form, **changes):
    """Returns the form that acted, which is the page of consequences if there was one."""
    reply = form.send(client, **changes)
    if question := asked(reply):
        return question, question.send(client)
    return form, reply


def with_ticket(form, **changes):
    ticket = tickets.FormTicket(*signing.loads(form.fields[tickets.FIELD][0], salt=tickets.FIELD))
    return ticket, {tickets.FIELD: signing.dumps(ticket._replace(**changes), salt=tickets.FIELD)}


def check_doubled(client, form):
    with taken_back():
        last, reply = act(client, form, **filled(form), agreed=None)
        assert last is not form or form.button not in SAID_FIRST, "It did not ask"
        if form.button in ONLY_SHOW:
            assert reply.status_code == 200
            return
        assert reply.status_code == 302 or "Content-Location" in reply, errors_in(reply)
        for round in Round.objects.filter(is_latest=True):
            assert not note_amendment(round), "It did not note its change to the protocol"
        with storing_nothing():
            assert form.send(client, **filled(form)).status_code == 302
            assert last.send(client).status_code == 302
        _ticket, in_another_tab = with_ticket(form, key="another")
        again = last.send(client, **filled(form) | in_another_tab)
        assert again.status_code in (200, 302, 409)
        said = again.text + str(list(again.wsgi_request._messages))
        assert "is still running" not in said


def errors_in(reply):
    found = lxml.html.fromstring(reply.text).xpath("//*[contains(@class, 'error')]")
    return [each.text_content() for each in found]


def check_stale(client, round, form):
    ticket, _same = with_ticket(form)
    if ticket.round is None:
        assert route_of(form.action) in ("studies", "start", "start-benchmark", "claim")
        return
    with taken_back():
        round.study.rounds.update(is_latest=False)
        round.study.rounds.create(number=ticket.round + 1, state=round.state)
        with storing_nothing():
            reply = form.send(client, **filled(form))
        assert reply.status_code == 409 and "has been started since" in reply.text
    if ticket.state:
        with taken_back():
            round.study.rounds.update(state="open" if ticket.state != "open" else "closed")
            with storing_nothing():
                assert form.send(client, **filled(form)).status_code == 409


def check_that_each_field_says_what_it_showed(form):
    for field in form.element.inputs:
        is_filled = field.get("type") != "hidden" and any(form.fields.get(field.name, []))
        if is_filled and f"shown-{field.name}" not in form.fields:
            assert route_of(form.action) in NOT_EDITS, field.name


def check_edits(client, form):
    field, theirs, mine, other, value = EDITS[route_of(form.action)]
    field = next(name for name in form.fields if re.fullmatch(field, name))
    needed = {"reason": "A slip"} if "reason" in form.fields else {}

    def afresh():
        found = forms_in(client.get(form.page))
        return next(each for each in found if field in each.fields)

    with taken_back():
        colleagues = afresh()
        assert act(client, colleagues, **{field: theirs}, **needed)[1].status_code == 302
        # A rubric's criteria are saved only on their latest version.
        needed |= {"version": afresh().fields["version"]} if "version" in form.fields else {}
        clash = form.send(client, **{field: mine}, **needed)
        (error,) = lxml.html.fromstring(clash.text).xpath("//*[@class='errorlist']")
        assert "was changed while your page was open" in error.text_content()
        assert not error.xpath("ancestor::details[not(@open)]")
        changes = {}
        if other:
            changes = {[name for name in form.fields if re.fullmatch(other, name)][-1]: value}
        assert act(client, form, **changes, **needed)[1].status_code == 302
        now = afresh().fields
        assert theirs in now[field][0]
        assert all(now[name] == [value] for name in changes)


def routes_that_take_a_form():
    patterns = [*urls.study_patterns, *urls.urlpatterns[:-1]]
    views = {each.name: inspect.getsource(inspect.unwrap(each.callback)) for each in patterns}
    return {name for name, source in views.items() if "POST" in source} - NOT_A_FORM


def tickets_in_templates():
    return {
        (str(path), number)
        for path in (ROOT / "templates").rglob("*.html")
        for number, line in enumerate(path.read_text().splitlines(), start=1)
        if "{% form_ticket" in line
    }


@pytest.mark.slow
def test_every_form_acts_once_and_only_on_what_it_showed(
    organiser, account, load, model, monkeypatch
):
    model(scripted)
    account.is_administrator = True
    account.save()
    drawn = set()
    render = SimpleNode.render

    def noting(node, context):
        drawn.add((node.origin.name, node.token.lineno))
        return render(node, context)

    monkeypatch.setattr(SimpleNode, "render", noting)
    walked = set()
    edited = set()
    faults = []

    def walk(stage, round, only=None):
        for kind, form in crawl(organiser, only).items():
            route = route_of(form.action)
            is_edit = any(name.startswith("shown-") for name in form.fields)
            try:
                assert tickets.FIELD in form.fields
                check_that_each_field_says_what_it_showed(form)
                check_stale(organiser, round, form)
                if is_edit and route not in (*edited, *SEEN_ONCE) and stage not in NO_EDITS:
                    edited.add(route)
                    check_edits(organiser, form)
                if kind not in walked:
                    walked.add(kind)
                    check_doubled(organiser, form)
            except AssertionError as fault:
                faults.append(f"{stage}, {route}, “{form.button}”: {fault}")

    with taken_back():
        walk("unanswered", rich_study.unanswered(account), "/studies/trial/protocol/")
    with taken_back():
        for stage, round in rich_study.benchmark(account):
            walk(stage, round, "/studies/trial/benchmark/")
    create_study("Nobody's")
    round = rich_study.draft(account, load)
    walk("draft", round)
    walk("ready", rich_study.ready(round), "/studies/trial/rating/")
    walk("open", rich_study.opened(round, load))
    walk("closed", rich_study.closed(round))
    print(f"Forms walked: {len(walked)}")
    assert not faults, "\n".join(faults)
    assert {route for route, _button, _fields in walked} == routes_that_take_a_form()
    assert {button for _route, button, _fields in walked} >= set(SAID_FIRST)
    assert edited == EDITS.keys()
    assert tickets_in_templates() - drawn == set()


def test_no_template_has_a_posted_form_without_a_ticket():
    folders = set((ROOT / "templates").glob("*/")) - {
        ROOT / "templates" / name for name in NO_STUDY
    }
    paths = (path for folder in folders for path in folder.rglob("*.html"))
    for path in (path for path in paths if path.parent.name not in NO_STUDY):
        for form in re.findall(r'<form [^>]*method="post".*?</form>', path.read_text(), re.S):
            is_passed_on = 'id="agree"' in form  # it carries the ticket of the form that led to it
            assert "{% form_ticket" in form or "_whom.html" in form or is_passed_on, path
