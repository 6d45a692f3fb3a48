"""The organiser's addresses. A collector's own are in `collectors_urls`."""

from django.urls import path

from comparisons.collecting.views import organiser

urlpatterns = [
    path("collectors/", organiser.overview, name="collectors"),
    path("collectors/settle/", organiser.settle, name="settle-collected"),
    path("collectors/<int:collector_id>/withdraw/", organiser.withdraw, name="withdraw-collector"),
]
