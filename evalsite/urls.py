from django.urls import include, path

from evalsite import views

urlpatterns = [
    path("", views.home, name="home"),
    path("health/", views.health, name="health"),
    path("", include("annotators.urls")),
    path("desk/", include("comparisons.rating.urls")),
    path("studies/", include("comparisons.organiser.urls")),
]

handler500 = views.server_error
