"""Schemathesis against the project's own OpenAPI document, in this process, with real ids and tokens.

For a deeper run, set FUZZ_EXAMPLES to the number of requests for each operation.
"""

import json
import os

import pytest
import schemathesis
from django.db import transaction
from django.test import Client
from drf_spectacular.generators import SchemaGenerator
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from benchmarks.routes import routes
from foundation.accounts.services import api_token_create
from tests.furnished import furnish

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "3"))
DEEP = json.loads("[" * 60 + "]" * 60)
ODD_VALUES = [
    *("a\0b", "\ud800", "", " ", "x" * 5_000, "²", "İ" * 200, "9" * 5_000, "nan", "-1", str(2**63), "{0}%s"),
    *(0, -1, 2**31, 2**63, -(2**63) - 1, 10**400, 1e308, float("inf"), float("nan")),
    *(None, True, [], {}, [None], [[]], [{}], [2**63], {"": None}, {"a\0": 1}, DEEP),
]


@pytest.fixture(scope="module")
def document():
    return SchemaGenerator().get_schema(public=True)


def spoiled(value, data):
    """The JSON with one of its values, at any depth, replaced by an odd one."""
    if isinstance(value, dict | list) and value and data.draw(st.integers(0, 9)) < 9:
        place = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
        copy = value.copy()
        copy[place] = spoiled(value[place], data)
        return copy
    return data.draw(st.sampled_from(ODD_VALUES))


def send(case, data, token):
    request = case.as_transport_kwargs(base_url="http://testserver")
    query, body = dict(case.query or {}), request.get("json")
    if data.draw(st.booleans()):
        names = [parameter.name for parameter in case.operation.query]
        if body is not None:
            body = spoiled(body, data)
        elif names:
            query[data.draw(st.sampled_from(names))] = str(data.draw(st.sampled_from(ODD_VALUES))).replace("\ud800", "")
    client = Client(headers={"Authorization": f"Bearer {token}"})
    options = {"query_params": {name: value for name, value in query.items() if value is not None}}
    if case.media_type == "multipart/form-data" and case.method == "POST" and isinstance(case.body, dict):
        fields = {name: value for name, value in case.body.items() if value is not None}
        return client.post(case.formatted_path, fields, **options)
    content = case.body if isinstance(case.body, bytes) else "" if body is None else json.dumps(body)
    return client.generic(case.method, case.formatted_path, content, "application/json", **options)


def fuzz(operation, furnished, token):
    """The statuses that came back. A server error is raised."""
    values, statuses = furnished.values_for(operation.path), set()
    known = {one.name: values[one.name] for one in operation.path_parameters if one.name in values}
    for root, own in {"coding": furnished.coder.token, "self-annotation": furnished.subject_token}.items():
        token = own if operation.path.startswith(f"/api/{root}/") else token

    @settings(max_examples=EXAMPLES, phases=[Phase.generate])
    @given(operation.as_strategy(path_parameters=known), st.data())
    def request(case, data):
        with transaction.atomic():
            response = send(case, data, token)
            if response.streaming:
                response.getvalue()
            transaction.set_rollback(True)
        statuses.add(response.status_code)
        is_computing = response.status_code == 503 and "Retry-After" in response  # no worker runs here
        assert response.status_code < 500 or is_computing

    request()
    return statuses


def test_every_endpoint_is_in_the_document(document):
    def shape(path):
        return "/".join("*" if set(part) & set("<{") else part for part in path.strip("/").split("/"))

    endpoints = {shape(route) for route in routes() if route.startswith("api/")} - {"api/schema"}
    assert endpoints == set(map(shape, document["paths"]))


def test_no_request_causes_a_server_error(document, owner):
    document = json.loads(json.dumps(document))
    for operation in (operation for path in document["paths"].values() for operation in path.values()):
        content = operation.get("requestBody", {}).get("content", {})
        if "application/json" in content:  # the same fields as a form
            operation["requestBody"]["content"] = {"application/json": content["application/json"]}
        operation.pop("security", None)
    furnished, token = furnish(owner, "Fuzzed"), api_token_create(owner, name="tests")[1]
    statuses, errors = [], []
    for found in schemathesis.openapi.from_dict(document).get_all_operations():
        try:
            statuses.append(fuzz(found.ok(), furnished, token))
        except Exception as error:
            error.add_note(found.ok().label)
            errors.append(error)
    if errors:
        raise ExceptionGroup("Server errors", errors)
    assert sum(min(seen) < 300 for seen in statuses) > len(statuses) / 2, "most operations are really reached"
