def test_a_refused_field_reads_like_any_other_refusal(api):
    scale = {"name": "arousal", "question": "How aroused?", "low": "few", "high": 5}
    response = api.post("/api/studies/", {"scales": [scale]}, format="json")
    lines = ["name: This field is required.", "scales.0.low: A valid integer is required."]
    assert (response.status_code, response.json()["detail"].splitlines()) == (400, lines)
    assert [problem["message"] for problem in response.json()["problems"]] == lines
