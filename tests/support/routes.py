"""Every route of the site, filled in with one study's own objects."""

import re

from django.urls import get_resolver, reverse

from annotators.models import Account
from comparisons.vault.models import Job, Original, Rule, System, Upload


def every_url(study, link):
    upload = Upload.objects.create(study=study, names=["answers.csv"])
    job = Job.objects.create(study=study, upload=upload, kind="preview", state="failed")
    values = {
        "slug": study.slug,
        "desk_key": study.desk_key,
        "token": re.search(r"join/(\w+)", link)[1],
        "upload_id": upload.pk,
        "job_id": job.pk,
        "system_id": System.objects.filter(study=study).first().pk,
        "answer_id": Original.objects.filter(round__study=study).first().pk,
        "rater_id": study.raters.get_or_create(email="spare@example.org", pseudonym="spare")[0].pk,
        "account_id": Account.objects.get_or_create(email="spare@example.org")[0].pk,
        "rule_id": Rule.objects.get_or_create(study=study, kind="protected", text="spare")[0].pk,
        "task_id": study.tasks.first().pk,
        "comparison_id": study.current_round.comparisons.first().pk,
        "exclusion_id": study.exclusions.create(task=study.tasks.first(), reason="Spare").pk,
        "name": "ranking",
        "kind": "votes",
    }
    routes = get_resolver().reverse_dict
    return {
        name: reverse(name, kwargs={key: values[key] for key in routes[name][0][0][1]})
        for name in routes
        if isinstance(name, str)
    }
