from django.contrib.auth.views import LogoutView, PasswordChangeView
from django.urls import path, reverse_lazy

from annotators import views

urlpatterns = [
    path("join/<str:token>/", views.join, name="join"),
    path("sign-in/", views.sign_in, name="sign-in"),
    path("language/", views.choose_language, name="language"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path(
        "password/",
        PasswordChangeView.as_view(
            template_name="annotators/password.html", success_url=reverse_lazy("studies")
        ),
        name="password",
    ),
    path("accounts/", views.accounts, name="accounts"),
    path("accounts/<int:account_id>/", views.set_may_make_studies, name="account-rights"),
]
