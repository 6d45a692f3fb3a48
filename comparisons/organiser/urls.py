from django.urls import include, path

from comparisons.organiser.views import (
    answers,
    blinding,
    jobs,
    people,
    rating,
    results,
    studies,
    texts,
)

study_patterns = [
    path("", studies.study_home, name="study"),
    path("claim/", studies.claim, name="claim"),
    path("settings/", studies.settings, name="settings"),
    path("jobs/<int:job_id>/", jobs.progress, name="job"),
    path("answers/", answers.answers, name="answers"),
    path("answers/uploads/<uuid:upload_id>/", answers.upload, name="upload"),
    path("blinding/", blinding.blinding, name="blinding"),
    path("blinding/act/", blinding.act, name="blinding-act"),
    path("blinding/flags/", blinding.flag_places, name="flag-places"),
    path("blinding/log/", blinding.log, name="blinding-log"),
    path("blinding/rules/<int:rule_id>/delete/", blinding.delete_rule, name="delete-rule"),
    path("blinding/tasks/<int:task_id>/", texts.task, name="task"),
    path("blinding/systems/<int:system_id>/", blinding.system, name="system"),
    path("blinding/answers/<uuid:answer_id>/", texts.answer, name="answer"),
    path("people/", people.people, name="people"),
    path("people/<int:rater_id>/withdraw/", people.withdraw_rater, name="withdraw"),
    path("rating/", rating.rating, name="rating"),
    path("rating/open/", rating.open_study, name="open"),
    path("rating/close/", rating.close_study, name="close"),
    path("results/", results.results, name="results"),
    path("results/<slug:kind>.csv", results.download, name="download"),
]

urlpatterns = [
    path("", studies.studies, name="studies"),
    path("<str:slug>/", include(study_patterns)),
]
