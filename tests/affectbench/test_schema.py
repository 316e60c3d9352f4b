from django.core.management import call_command


def test_the_openapi_document_is_valid_and_covers_the_api(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    document = (tmp_path / "schema.yaml").read_text()
    for path in ("clips/upload/", "rounds/", "outputs/", "report/", "judgements.csv", "labels.csv"):
        assert f"/api/studies/{{study_id}}/{path}" in document
