from django.urls import include, path
from django.views.i18n import set_language

from evalsite import views

urlpatterns = [
    path("", views.home, name="home"),
    path("language/", set_language, name="language"),
    path("", include("annotators.urls")),
    path("desk/", include("comparisons.rating.urls")),
    path("studies/", include("comparisons.organiser.urls")),
]
