"""The page's server, without a browser or a socket."""

import io
import json

import openpyxl
import pytest
from projects import answers, example, give

from prgraph import Tagger
from prgraph.labelling.labeller import Labeller
from prgraph.labelling.page.adviser import Adviser
from prgraph.labelling.page.app import create_app

NOUN = 7
STEP = {"key": "k", "do": "answer", "answers": [{"sentence": 25, "token": 1, "tag": NOUN}]}


@pytest.fixture
def project(tmp_path):
    with example(tmp_path / "a.project") as project:
        yield project


@pytest.fixture
def adviser(project):
    return Adviser(project)


@pytest.fixture
def client(project, adviser):
    client = create_app(project, adviser).test_client()
    client.environ_base["HTTP_X_PRGRAPH_PROJECT"] = project.identifier
    return client


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "rebound.invalid"}, 400),
        ({"Host": "localhost.invalid"}, 400),
        ({"Origin": "http://localhost:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"X-Prgraph-Project": "another"}, 503),
    ],
)
def test_strangers_neither_read_nor_write(client, project, headers, status):
    assert client.get("/api/search", headers=headers).status_code == status
    assert client.post("/api/steps", json=STEP, headers=headers).status_code == status
    assert (25, 1) not in answers(project.path)
    assert client.post("/api/steps", json=STEP).status_code == 200
    assert answers(project.path)[25, 1] == "NOUN"


def test_no_other_site_can_get_the_header_that_opens_the_project(client, project):
    assert project.identifier not in client.get("/", headers={"Host": "rebound.invalid"}).text
    del client.environ_base["HTTP_X_PRGRAPH_PROJECT"]
    assert client.get("/api/status").status_code == 403
    preflight = client.options("/api/steps", headers={"Origin": "http://localhost:1"})
    assert not [name for name, _ in preflight.headers if name.startswith("Access-Control")]
    assert "frame-ancestors 'none'" in client.get("/").headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    "step",
    [
        [],
        STEP | {"key": ""},
        STEP | {"key": "\ud800"},
        STEP | {"do": "drop"},
        STEP | {"answers": [{"sentence": -1, "token": 0, "tag": 0}]},
        STEP | {"answers": [{"sentence": 0, "token": 10**30, "tag": 0}]},
        STEP | {"answers": [{"sentence": 0, "token": 0, "tag": 99}]},
        STEP | {"answers": [{"sentence": 0, "token": 0, "tag": "NOUN"}]},
    ],
)
def test_a_bad_step_is_refused_for_good(client, project, step):
    response = client.post("/api/steps", json=step)
    assert (response.status_code, list(response.json), project.state().revision) == (422, ["error"], 1)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"word": "RIVER"}, lambda word, tag: word.lower() == "river"),
        ({"word": "mil*"}, lambda word, tag: word.lower().startswith("mil")),
        ({"word": "*ly"}, lambda word, tag: word.endswith("ly")),
        ({"word": "*ee*"}, lambda word, tag: "ee" in word),
        ({"word": "?"}, lambda word, tag: word == "?"),
        ({"word": "*s", "tag": NOUN}, lambda word, tag: word.endswith("s") and tag == "NOUN"),
    ],
)
def test_search(client, project, query, expected):
    state = project.state()
    hits = [
        [number, found]
        for number, words in enumerate(state.tokens)
        if (
            found := [
                at
                for at, pair in enumerate(zip(words, state.checked(number), strict=True))
                if expected(*pair)
            ]
        )
    ]
    result = client.get("/api/search", query_string=query).json
    assert hits and (result["total"], result["hits"]) == (len(hits), hits[:20])


def test_questions_leave_out_what_was_settled_since_the_training(client, project, adviser):
    adviser.catch_up(project.state())
    first, second, third = client.get("/api/questions").json["questions"][:3]
    give(project, first["sentence"], first["token"], "X")
    client.post("/api/steps", json={"key": "k", "do": "skip", **second})
    later = client.get(
        "/api/questions", query_string={"sentence": first["sentence"], "token": first["token"]}
    )
    assert later.json["isSettled"]
    assert [later.json["questions"][0][name] for name in ("sentence", "token")] == [
        third["sentence"],
        third["token"],
    ]


def test_a_slip_is_listed_until_it_is_kept(client, project, adviser):
    def slips():
        return [(slip["sentence"], slip["token"]) for slip in client.get("/api/progress").json["slips"]]

    adviser.catch_up(give(project, 0, 0, "VERB"))
    assert (0, 0) in slips()
    give(project, 0, 0, "VERB")
    assert (0, 0) not in slips()


def test_spot_checks_give_an_estimate_that_the_project_keeps(client, project, adviser):
    for sentence in range(25, 85):
        give(project, sentence, len(project.state().tokens[sentence]) - 1, "PUNCT", spot_check=True)
    adviser.catch_up(project.state())
    [[_, count, accuracy, low, high]] = client.get("/api/progress").json["estimates"]
    assert count == 244 and 0.5 < low <= accuracy <= high <= 1
    assert client.get("/api/status").json["accuracy"] == accuracy


def test_failed_training_is_told_and_stops_no_answer(client, project, adviser, monkeypatch):
    def fail(*_, **__):
        raise MemoryError

    with monkeypatch.context() as patch:
        patch.setattr(Labeller, "suggest", fail)
        adviser.catch_up(project.state())
    assert client.get("/api/status").json["failure"] == "MemoryError"
    assert client.post("/api/steps", json=STEP).status_code == 200
    adviser.catch_up(project.state())
    assert client.get("/api/status").json["failure"] is None


def test_downloads(client, tmp_path):
    def download(what, format):
        return client.get("/api/export", query_string={"what": what, "format": format}).data

    assert all(json.loads(download("all", "jsonl").splitlines()[-1])["machine_tags"])
    assert openpyxl.load_workbook(io.BytesIO(download("complete", "xlsx"))).active.max_row == 185
    (tmp_path / "m").write_bytes(download("model", "conllu"))
    assert Tagger.load(tmp_path / "m").predict([["The", "river"]]) == [["DET", "NOUN"]]
