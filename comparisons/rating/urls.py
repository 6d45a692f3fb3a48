from django.urls import include, path

from comparisons.rating.views import desk, details, documents, grading, sign_offs

desk_patterns = [
    path("", desk.desk, name="desk"),
    path("vote/", desk.vote, name="vote"),
    path("grade/", grading.grade, name="grade"),
    path("save/", grading.save, name="save-grade"),
    path("sign-off/", sign_offs.sign_off, name="sign-off"),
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
