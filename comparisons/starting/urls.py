from django.urls import path

from comparisons.starting import views

urlpatterns = [
    path("tasks/starters/", views.starter_tasks, name="starters"),
]
