from django.contrib.auth.views import LoginView, LogoutView, PasswordChangeView
from django.urls import path, reverse_lazy

from annotators import views

urlpatterns = [
    path("join/<str:token>/", views.join, name="join"),
    path("sign-in/", LoginView.as_view(template_name="annotators/sign_in.html"), name="sign-in"),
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
