"""What the server refuses."""

import socket

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.needs("fastapi", "uvicorn")]
DATASET = "served/my questions"


@pytest.mark.parametrize("path", ["/", "/static/main.js", "/api/shelves", "/sparql?query=ASK{}"])
def test_only_its_own_host_names_are_served(server, path):
    def status(host):
        return server.request("GET", path, headers={"Host": host}).status

    assert [status(host) for host in ("localhost:80", "LOCALHOST", "[::1]:1", "127.0.0.1")] == [200] * 4
    others = (
        "example.test",
        "localhost.example.test",
        "example.test@localhost",
        "localhost/x",
        "localhost:x",
    )
    assert {status(host) for host in others} == {400}


@pytest.mark.parametrize(
    "headers", [{"Origin": "http://example.test"}, {"Origin": "null"}, {"Sec-Fetch-Site": "cross-site"}]
)
def test_another_sites_page_cannot_call_it(server, headers):
    assert server.request("POST", "/api/ask", headers=headers, body=b"x").status == 403
    assert server.get("/sparql", headers, query="ASK {}").status == 403


def test_nothing_outside_the_folders_is_listed_or_served(server, home):
    shelves = server.get("/api/shelves").json()["result"]
    assert shelves["datasets"] == [DATASET]
    assert [run["name"] for run in shelves["runs"] if run["fault"]] == ["served/runs/astray"]
    assert b"outside the folders" in server.get("/api/report", run="served/runs/astray").data
    for name in (
        "private/questions",
        "served/link/questions",
        "served/../private/questions",
        home / "private/questions",
    ):
        assert server.get("/api/questions", dataset=str(name)).status == 400
    for path in ("/static/../app.py", "/static/%2e%2e/app.py", "/static/..%2fapp.py", "/kb.ttl", "/docs"):
        assert server.request("GET", path).status == 404
    assert server.get("/api/picture", dataset=DATASET, scene="../../../../table").status == 400


def test_a_picture_that_becomes_a_link_is_not_served(server, home):
    picture = home / DATASET / "renders/sprites/s14a.jpg"
    assert server.get("/api/picture", dataset=DATASET, scene="s14a").data.startswith(b"\xff\xd8")
    picture.unlink()
    picture.symlink_to(home / "table.png")
    assert server.get("/api/picture", dataset=DATASET, scene="s14a").status == 400


@pytest.mark.parametrize("path", ["/api/ask", "/sparql"])
def test_uploads_are_capped_whether_or_not_they_state_their_length(server, path):
    body = b"x" * 1_000_001
    for sent in (body, iter([body])):
        response = server.request(
            "POST", path, body=sent, headers={"Content-Type": "application/sparql-query"}
        )
        assert (response.status, b"--max-upload" in response.data) == (413, True)


def test_an_upload_that_is_no_picture(server):
    response = server.request("POST", "/api/ask?name=../../x.png", body=b"<html>")
    assert response.json()["error"].startswith("cannot read the picture: it is damaged")


def test_bad_starts(cli, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "choose another --port" in cli("serve", "--port", taken.getsockname()[1]).err
    assert "no such folder" in cli("serve", tmp_path / "nowhere").err
    result = cli("serve", "--port", 0, "--kb", tmp_path / "none.ttl")
    assert (result.code, "none.ttl: no such file" in result.err) == (2, True)
