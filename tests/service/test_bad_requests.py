"""Whatever is wrong with a request, the answer is a problem document that says so."""

import pytest

MB = 1024 * 1024


@pytest.mark.parametrize(
    ("body", "code"),
    [
        (b"{", "invalid_json"),
        (b'{"name": "\xff"}', "invalid_json"),
        (b'{"name": "N", "world_entries": [{"keys": "", "entry": "", "x": NaN}]}', "invalid_json"),
        (
            b'{"name": "N", "world_entries": [{"keys": "", "entry": "", "x": 1e999}]}',
            "invalid_json",
        ),
        pytest.param(b"[" * 100_000, "invalid_json", id="deep"),
        pytest.param(b"9" * 100_000, "invalid_json", id="long"),
        (b"", "invalid_request"),
        (b"[]", "invalid_request"),
        (b'{"name": "\\ud800"}', "invalid_request"),
        (b'{"name": "N", "\\ud800": 1}', "invalid_request"),
    ],
)
def test_an_unusable_body_is_a_422(editor, body, code):
    answer = editor.http.post("/v1/scenarios", content=body)
    assert (answer.status_code, answer.json()["code"]) == (422, code)
    assert answer.headers["content-type"] == "application/problem+json"


def test_a_wrong_field_is_named(editor):
    problem = editor.post("/v1/scenarios", {"name": "N", "scripts": {"inptu": ""}}, 422)
    assert problem["errors"][0]["field"] == "scripts.inptu"


def test_json_with_a_byte_order_mark_is_json(editor):
    assert editor.http.post("/v1/scenarios", content='\ufeff{"name": "N"}').status_code == 201


def test_what_is_past_a_limit_is_refused_with_both_sizes(editor):
    adventure = editor.started()
    assert adventure.play("story", "x" * 32_000)["status"] == "completed"
    waiting = editor.started().play(narrator="client")
    long_script = {"name": "N", "scripts": {"library": " " * (4 * MB + 1)}}

    for problem, limit in (
        (adventure.play("do", "x" * 32_001, 413), 32_000),
        (adventure.answer(waiting, "x" * 32_001, 413), 32_000),
        (editor.post("/v1/scenarios", long_script, 413), 4 * MB),
        (editor.post("/v1/scenarios", {"name": "N", "max_chars": 256_001}, 413), 256_000),
    ):
        assert (problem["code"], problem["limit"], problem["size"]) == (
            "too_large",
            limit,
            limit + 1,
        )


def test_a_body_is_cut_off_whether_or_not_it_declares_its_length(editor):
    for content in (b" " * (5 * MB), (b" " * MB for _ in range(5))):
        problem = editor.http.post("/v1/adventures", content=content).json()
        assert (problem["status"], problem["limit"]) == (413, 4 * MB)


@pytest.mark.parametrize(
    ("method", "path", "code"),
    [
        ("GET", "/v1/nothing", "not_found"),
        ("GET", "/v1/adventures/*:story%00", "not_found"),
        ("GET", "/v1/adventures?scenario_id=%ff", "not_found"),
        ("GET", "/v1/scenarios?cursor=-inf", "invalid_request"),
        ("PUT", "/v1/keys", "method_not_allowed"),
    ],
)
def test_a_wrong_address_is_a_problem_too(editor, method, path, code):
    assert editor.send(method, path).json()["code"] == code


def test_no_other_origin_is_let_in_by_default(editor):
    answer = editor.send("GET", "/v1/me", headers={"Origin": "https://game.example"})
    assert "access-control-allow-origin" not in answer.headers
