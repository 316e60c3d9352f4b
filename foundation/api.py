"""What every REST endpoint shares: tokens, paging, the shape of a refusal, and jobs."""

import re
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import orjson
from rest_framework import authentication, exceptions, negotiation, pagination, parsers, serializers, views
from rest_framework.response import Response

from foundation.accounts.services import api_token_use
from foundation.errors import InputError, Problem
from foundation.json_files import MAX_NESTING, nests_too_deep
from foundation.limits import NOT_TEXT
from foundation.models import ApiToken, Job, User


class TokenAuthentication(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        token = api_token_use(key)
        if token is None:
            raise exceptions.AuthenticationFailed("This token is unknown or revoked. Make one on your account page.")
        return token.user, token


class JSONParser(parsers.JSONParser):
    """Only what a database can hold. orjson refuses half characters and infinite numbers, which `json` lets in."""

    def parse(self, stream: Any, media_type: str | None = None, parser_context: Any = None) -> Any:
        text = stream.read()
        try:
            data = orjson.loads(text)
        except orjson.JSONDecodeError as error:
            raise exceptions.ParseError(f"This is not valid JSON: {error}") from error
        if b"\\u0000" in text.replace(b"\\\\", b""):
            raise exceptions.ParseError(NOT_TEXT)
        if nests_too_deep([data]):
            raise exceptions.ParseError(f"The JSON is nested more than {MAX_NESTING} deep.")
        return data


class Pagination(pagination.CursorPagination):
    ordering = "id"
    page_size = 200
    page_size_query_param = "page_size"
    max_page_size = 5_000

    def decode_cursor(self, request: Any) -> Any:
        cursor = super().decode_cursor(request)
        if cursor and cursor.position is not None and not re.fullmatch("[0-9]{1,18}", str(cursor.position)):
            raise exceptions.NotFound(self.invalid_cursor_message)
        return cursor


class NumberedPages(pagination.PageNumberPagination):
    """For lists in an order that a cursor cannot follow."""

    page_size = Pagination.page_size
    page_size_query_param = Pagination.page_size_query_param
    max_page_size = Pagination.max_page_size


def exception_handler(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, InputError):
        return Response(_refusal(error), status=400)
    response = views.exception_handler(error, context)
    if response and isinstance(error, exceptions.ValidationError):
        by_field = error.detail if isinstance(error.detail, dict) else {}
        response.data = by_field | _refusal(InputError.of(list(_problems(error.detail))))
    return response


def _refusal(error: InputError) -> dict[str, Any]:
    return {"detail": str(error), "problems": [asdict(problem) for problem in error.problems]}


def _problems(detail: Any, path: tuple[str, ...] = ()) -> Iterator[Problem]:
    """A serializer's nested messages, each after its field's name, such as `scales.0.low`."""
    if isinstance(detail, str):
        yield Problem(f"{'.'.join(path)}: {detail}" if path else detail)
        return
    for key, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        is_a_place = key != "non_field_errors" and not (isinstance(detail, list) and isinstance(inner, str))
        yield from _problems(inner, (*path, str(key)) if is_a_place else path)


class JobSerializer(serializers.ModelSerializer[Job]):
    class Meta:
        model = Job
        fields = ["id", "title", "queue", "state", "attempts", "progress", "outcome", "created_at", "finished_at"]
        read_only_fields = fields


def validated(serializer_class: type[serializers.BaseSerializer[Any]], data: Any) -> dict[str, Any]:
    serializer = serializer_class(data=data)
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data


class AnyAccept(negotiation.DefaultContentNegotiation):
    """For downloads, which have one format: a client that asks for it by name must not get 406."""

    def select_renderer(self, request: Any, renderers: Any, format_suffix: str | None = None) -> tuple[Any, str]:
        return renderers[0], renderers[0].media_type
