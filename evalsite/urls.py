from django.urls import include, path

from comparisons.publishing.views import public
from evalsite import views

urlpatterns = [
    path("", views.home, name="home"),
    path("health/", views.health, name="health"),
    path("", include("annotators.urls")),
    path("desk/", include("comparisons.rating.urls")),
    path("collecting/", include("comparisons.collecting.collectors_urls")),
    path("reports/<slug:key>/", public.page, name="public"),
    path("reports/<slug:key>/download/", public.download, name="public-file"),
    path("studies/", include("evalsite.study_urls")),
]

handler500 = views.server_error
