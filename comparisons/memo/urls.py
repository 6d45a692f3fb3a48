from django.urls import path

from comparisons.memo import views

urlpatterns = [
    path("results/memo/edit/", views.edit, name="edit-memo"),
    path("results/memo.docx", views.download, name="memo-file"),
]
