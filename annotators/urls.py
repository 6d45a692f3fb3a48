from django.contrib.auth.views import LogoutView, PasswordChangeView
from django.urls import path, reverse_lazy

from annotators.views import accounts, joining, security, signing_in

urlpatterns = [
    path("join/<str:token>/", joining.join, name="join"),
    path("sign-in/", signing_in.sign_in, name="sign-in"),
    path("language/", signing_in.choose_language, name="language"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path(
        "password/",
        PasswordChangeView.as_view(
            template_name="annotators/password.html", success_url=reverse_lazy("studies")
        ),
        name="password",
    ),
    path("password/forgotten/", signing_in.forgotten, name="forgotten"),
    path("password/two-steps/", security.two_steps, name="two-steps"),
    path("accounts/", accounts.accounts, name="accounts"),
    path("accounts/<int:account_id>/", accounts.set_may_make_studies, name="account-rights"),
]
