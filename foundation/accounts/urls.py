from django.contrib.auth.views import LogoutView
from django.urls import path

from foundation.accounts import api, entrance, views

urlpatterns = [
    path("sign-in/", entrance.SignIn.as_view(), name="sign-in"),
    path("sign-in/<str:secret>/", entrance.sign_in_link, name="sign-in-link"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("reset/", entrance.ResetRequest.as_view(), name="reset-request"),
    path("reset/<str:uidb64>/<str:token>/", entrance.Reset.as_view(), name="reset"),
    path("account/", views.account, name="account"),
    path("account/email/<str:secret>/", views.email_confirm, name="email-confirm"),
    path("account/tokens/<int:token_id>/revoke/", views.token_revoke, name="token-revoke"),
    path("api/tokens/", api.TokenList.as_view()),
    path("api/tokens/<int:token_id>/", api.TokenDetail.as_view()),
]
