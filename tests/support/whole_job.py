"""A study from file to ranking, through the commands and HTTP alone."""

from concurrent.futures import ThreadPoolExecutor
from urllib.request import ProxyHandler, Request, build_opener

from tests.support.answers import answer_rows, write_jsonl
from tests.support.site import ScriptedRater, prefers_greater, prefers_lesser


def run_whole_job(site):
    answers = write_jsonl(site.folder / "answers.jsonl", answer_rows(4))
    site.serve()
    assert "Added 4 tasks, 3 systems, 12 answers" in site.run("import", "trial", answers).stdout
    links = site.invite("trial", "a@example.org", "b@example.org")
    site.run("open", "trial")

    def second_taste(left, right):  # differs from the first rater on two of the four tasks
        return (prefers_lesser if left[-2] in "12" else prefers_greater)(left, right)

    raters = [ScriptedRater(link) for link in links]
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(ScriptedRater.rate_all, raters, [prefers_greater, second_taste])) == [
            12,
            12,
        ]
    arbiter = ScriptedRater(*site.invite("trial", "c@example.org", role="arbiter"))
    assert arbiter.rate_all(lambda left, right: "tie") == 6
    assert site.run("close", "trial").stderr == ""

    rankings = site.table("export", "trial", "rankings")
    assert [(row["system"], row["wins"], row["ties"], row["losses"]) for row in rankings] == [
        ("Juristrel", "4", "4", "0"),
        ("Brieflark", "2", "4", "2"),
        ("Quorvane", "0", "4", "4"),
    ]
    site.run("export", "trial", "votes", "--output", "votes.csv")
    assert site.table("rank", "votes.csv") == rankings
    assert site.table("agreement", "votes.csv") == site.table("export", "trial", "agreement")

    def fetch(path):
        request = Request(site.address + path, headers={"Accept-Language": "ru"})
        return build_opener(ProxyHandler({})).open(request).read().decode()

    assert "Пароль вам не нужен" in fetch("/sign-in/")
    assert "--accent" in fetch("/static/css/site.css")
