from django.urls import include, path

from evalsite import views

urlpatterns = [
    path("", views.home, name="home"),
    path("", include("annotators.urls")),
    path("desk/", include("comparisons.rating.urls")),
    path("studies/", include("comparisons.organiser.urls")),
]
