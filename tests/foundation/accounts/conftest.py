import pytest


@pytest.fixture
def account(owner):
    """`owner`, with a password and an address."""
    owner.set_password("seven drawn faces")
    owner.email = "owner@example.org"
    owner.save()
    return owner


@pytest.fixture
def mail(settings, mailoutbox):
    settings.EMAIL_URL, settings.PUBLIC_URL = "memorymail://", "http://lab.example.org"
    return mailoutbox
