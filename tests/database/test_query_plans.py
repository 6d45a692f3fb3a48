import json

import pytest
from django.db import connection

from tests.support.answers import answer_rows

pytestmark = [
    pytest.mark.postgres,
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite keeps no statistics"),
]


def test_the_planner_knows_the_size_of_a_study_as_soon_as_it_is_imported(load):
    round = load({"answers.json": json.dumps(answer_rows(200))})
    (plan,) = json.loads(round.answers.explain(format="json"))
    assert plan["Plan"]["Plan Rows"] == round.answers.count() == 600
