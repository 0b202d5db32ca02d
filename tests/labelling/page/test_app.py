"""The page's server, without a browser or a socket."""

import io
import json

import openpyxl
import pytest
import treebank
from projects import answers, create, example, give, sentences

from prgraph import Tagger, read_sentences
from prgraph.labelling.labeller import Labeller
from prgraph.labelling.page.adviser import Adviser
from prgraph.labelling.page.app import create_app
from prgraph.labelling.page.server import add_entrance, token_of
from prgraph.labelling.project.aids import RELATED, packed
from prgraph.labelling.project.tagsets import UNIVERSAL

NOUN = 7
CHANGE = {"word": "26-2", "field": "tag", "value": NOUN, "was": None}


@pytest.fixture
def project(tmp_path):
    with example(tmp_path / "a.project") as project:
        yield project


@pytest.fixture
def step(project):
    return {"key": "k", "seen": project.state().key, "do": "answer", "changes": [CHANGE]}


@pytest.fixture
def adviser(project):
    return Adviser(project)


@pytest.fixture
def client(project, adviser):
    client = create_app(project, adviser, "secret").test_client()
    client.environ_base["HTTP_X_PRGRAPH_TOKEN"] = "secret"
    return client


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "rebound.invalid"}, 400),
        ({"Host": "localhost.invalid"}, 400),
        ({"Origin": "http://localhost:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"X-Prgraph-Token": "another"}, 403),
        ({"X-Prgraph-Token": "é"}, 403),
    ],
)
def test_strangers_neither_read_nor_write(client, project, step, headers, status):
    assert client.get("/api/search", headers=headers).status_code == status
    assert client.post("/api/steps", json=step, headers=headers).status_code == status
    assert (25, 1) not in answers(project.path)
    assert client.post("/api/steps", json=step).status_code == 200
    assert answers(project.path)[25, 1] == "NOUN"


def test_without_the_token_nothing_of_the_project_is_served(client, project):
    del client.environ_base["HTTP_X_PRGRAPH_TOKEN"]
    rules = [rule for rule in client.application.url_map.iter_rules() if rule.endpoint != "static"]
    for rule in rules:
        response = client.open(rule.rule, method="POST" if "POST" in rule.methods else "GET")
        assert response.status_code == 403 and project.identifier not in response.text
    preflight = client.options("/api/steps", headers={"Origin": "http://localhost:1"})
    assert not [name for name, _ in preflight.headers if name.startswith("Access-Control")]
    page = client.get("/?token=secret")
    assert page.status_code == 200 and "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]


def test_the_token_lasts_and_is_in_no_copy_of_the_project(project, tmp_path):
    token = token_of(project, secret := tmp_path / "settings" / "secret")
    assert token == token_of(project, secret) != token_of(project, tmp_path / "another account's")
    assert secret.stat().st_mode & 0o777 == 0o600 and token.encode() not in project.path.read_bytes()
    with example(tmp_path / "b.project") as other:
        assert token_of(other, secret) != token
    project.author = "B"
    assert token_of(project, secret) != token


def test_the_address_on_the_browsers_command_line_works_once(client):
    entrance = add_entrance(client.application, "secret")
    assert "secret" not in entrance and client.get(entrance).location == "/?token=secret"
    assert client.get(entrance).status_code == 403


@pytest.mark.parametrize(
    "fault",
    [
        {"key": ""},
        {"key": "\ud800"},
        {"seen": None},
        {"do": "drop"},
        {"do": "merge", "tag": 1, "into": 2},
        {"changes": [CHANGE | {"word": "0-1"}]},
        {"changes": [CHANGE | {"word": f"26-{10**30}"}]},
        {"changes": [CHANGE | {"value": 99}]},
        {"changes": [CHANGE | {"value": "NOUN"}]},
        {"changes": [CHANGE | {"field": "lemma"}]},
        {"changes": [{name: value for name, value in CHANGE.items() if name != "was"}]},
    ],
)
def test_a_bad_step_is_refused_for_good(client, project, step, fault):
    response = client.post("/api/steps", json=step | fault)
    assert (response.status_code, list(response.json), project.state().revision) == (422, ["error"], 1)


def test_a_restarted_server_has_its_questions_before_its_first_fit(client, project, adviser):
    adviser.catch_up(project.state())
    before = client.get("/api/questions").json["questions"]
    adviser.advice = Adviser(project).advice
    after = client.get("/api/questions").json["questions"]
    assert before and [each | {"uses": None} for each in after] == [each | {"uses": None} for each in before]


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
    assert hits and result["numbers"] == [number for number, _ in hits]
    shown = client.get("/api/sentences", query_string=query | {"number": result["numbers"]}).json
    assert [[sentence["number"], sentence["hits"]] for sentence in shown["sentences"]] == hits


def test_questions_leave_out_what_was_settled_since_the_training(client, project, adviser, step):
    adviser.catch_up(project.state())
    first, second, third = client.get("/api/questions").json["questions"][:3]
    give(project, first["sentence"], first["token"], "X")
    client.post("/api/steps", json=step | {"do": "skip", "word": second["ids"][second["token"]]})
    later = client.get("/api/questions", query_string={"word": first["ids"][first["token"]]})
    assert later.json["shownTag"] == project.state().tags["X"].tag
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


def test_failed_training_is_told_and_stops_no_answer(client, project, adviser, step, monkeypatch):
    def fail(*_, **__):
        raise MemoryError

    with monkeypatch.context() as patch:
        patch.setattr(Labeller, "suggest", fail)
        adviser.catch_up(project.state())
    assert client.get("/api/status").json["failure"] == "MemoryError"
    assert client.post("/api/steps", json=step).status_code == 200
    adviser.catch_up(project.state())
    assert client.get("/api/status").json["failure"] is None


def test_downloads(client, tmp_path):
    def download(what, format):
        return client.get("/api/export", query_string={"what": what, "format": format}).data

    assert all(json.loads(download("all", "jsonl").splitlines()[-1])["machine_tags"])
    assert openpyxl.load_workbook(io.BytesIO(download("complete", "xlsx"))).active.max_row == 185
    (tmp_path / "m").write_bytes(download("model", "conllu"))
    assert Tagger.load(tmp_path / "m").predict([["The", "river"]]) == [["DET", "NOUN"]]


def test_a_relative_gives_trees_before_any_word_is_checked(tmp_path):
    (path := tmp_path / "a.conllu").write_text(treebank.conllu(30, 1), "utf-8")
    related = list(read_sentences(path))
    with create(
        tmp_path / "b", sentences(*(" ".join(each.tokens) for each in related[20:])), UNIVERSAL
    ) as project:
        client = create_app(project, adviser := Adviser(project), "secret").test_client()
        client.environ_base["HTTP_X_PRGRAPH_TOKEN"] = "secret"
        assert client.get("/api/tree").json["lack"] == "tags"
        project.set_aid(RELATED, packed(related[:20]))
        adviser.catch_up(project.state()), adviser.learn_trees(project.state())
        assert client.get("/api/tree").json["guessed"]["deprel"] == related[20].columns["deprel"]
