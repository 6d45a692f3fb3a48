from django.urls import include, path

from comparisons.rating.views import desk, details, documents

desk_patterns = [
    path("", desk.desk, name="desk"),
    path("vote/", desk.vote, name="vote"),
    path("skip/", desk.skip, name="skip"),
    path("continue/", desk.proceed, name="proceed"),
    path("earlier/<int:back>/", desk.earlier, name="earlier"),
    path("hold/", desk.hold, name="hold"),
    path("differences/", desk.differences, name="differences"),
    path("introduction/", details.introduction, name="introduction"),
    path("details/", details.details, name="details"),
    path("documents/<uuid:document_id>/", documents.read, name="document"),
    path("documents/<uuid:document_id>/download/", documents.download, name="document-download"),
]

urlpatterns = [path("<slug:desk_key>/", include(desk_patterns))]
