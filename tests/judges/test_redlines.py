import pytest

from comparisons.judges.versions import add_judge
from comparisons.running import opening
from tests.support.judges import run, says
from tests.support.work_product import LEASE, edited

pytestmark = pytest.mark.django_db


def test_a_judge_reads_the_same_changes_whichever_way_they_were_written(model, load):
    server = model(says("tie"))
    files = {
        "7/question.txt": "Mark up the lease.",
        "7/documents/Lease.md": LEASE,
        "7/Alpha.md": edited("thirty", "sixty"),
        "7/Beta.md": edited("thirty", "~~thirty~~<ins>sixty</ins>", "4%", "9%"),
    }
    opening.open_study(round := load(files))
    run(round, add_judge(round, "judge"))
    sent = server.seen[0].body["messages"][-1]["content"]
    assert sent.count("~~thirty~~<ins>sixty</ins>") == 2
    assert sent.count("~~4%~~<ins>9%</ins> [untracked]") == 1
