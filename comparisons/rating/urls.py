from django.urls import path

from comparisons.rating import views

urlpatterns = [
    path("<slug:desk_key>/", views.desk, name="desk"),
    path("<slug:desk_key>/vote/", views.vote, name="vote"),
]
