from django.urls import path

from comparisons.collecting.views import collector

urlpatterns = [
    path("<slug:page_key>/", collector.next_task, name="collecting"),
    path("<slug:page_key>/<int:task_id>/<int:run>/", collector.task, name="collecting-task"),
    path(
        "<slug:page_key>/documents/<uuid:document_id>/",
        collector.document,
        name="collecting-document",
    ),
    path("<slug:page_key>/rich-text/", collector.rich_text, name="collecting-rich-text"),
]
