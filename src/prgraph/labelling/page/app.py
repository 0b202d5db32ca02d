"""The page's routes, and the rules that keep other sites and other accounts out."""

import hmac
import io
import tempfile
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from flask import Flask, Response, abort, jsonify, render_template, request, send_file
from werkzeug.exceptions import HTTPException

from prgraph.base.errors import PrgraphError
from prgraph.formats import OUTPUT_FORMATS, Sentence, write_sentences
from prgraph.formats.annotations import OTHER_COLUMNS
from prgraph.labelling.page import tree_views
from prgraph.labelling.page.adviser import Adviser
from prgraph.labelling.page.progress import progress as progress_of
from prgraph.labelling.page.steps import parse_step
from prgraph.labelling.page.views import Json, Views
from prgraph.labelling.project.alteration import StaleError
from prgraph.labelling.project.database import StorageError
from prgraph.labelling.project.export import exported, trained, treebank_files
from prgraph.labelling.project.store import Project

_TOKEN_HEADER = "X-Prgraph-Token"
_MOST_STEPS = 10**6
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


def create_app(project: Project, adviser: Adviser, token: str) -> Flask:
    """Whoever lacks the `token` gets nothing but the page's scripts and styles."""
    app = Flask(__name__, template_folder="static")
    # A site that points its own name at this machine still sends that name as the host.
    app.config.update(TRUSTED_HOSTS=["127.0.0.1", "localhost"], MAX_CONTENT_LENGTH=2_000_000)
    _guard(app, token)

    def look() -> Views:
        return Views(project, adviser.advice)

    def query() -> tuple[str, int | None]:
        return request.args.get("word", "").strip(), request.args.get("tag", type=int)

    @app.get("/")
    def page() -> str:
        name, state = project.path.stem.encode(errors="replace").decode(), project.state()
        own = {
            "name": name,
            "project": project,
            "state": state,
            "has_columns": state.cells.keys() & OTHER_COLUMNS,
        }
        return render_template("index.html", formats=OUTPUT_FORMATS, **own)

    @app.get("/api/status")
    def status() -> Json:
        return look().status(request.args.get("seen", ""), adviser.parsing)

    @app.get("/api/questions")
    def questions() -> Json:
        content = look().questions(shown := request.args.get("word", ""))
        # A page with no question yet shows the first that it gets.
        first = [each["ids"][each["token"] - each["start"]] for each in content["questions"][:1]]
        adviser.shown = shown or "".join(first)
        return content

    @app.get("/api/question")
    def question() -> Json:
        return look().question(request.args["word"])

    @app.get("/api/mend")
    def mend() -> Json:
        return look().mend(request.args["first"], request.args["last"])

    @app.get("/api/tree")
    def tree() -> Json:
        adviser.want_trees()
        views, word = look(), request.args.get("word", "")
        place = views.state.text.place(word)
        return tree_views.tree(
            views, adviser.parsing, place[0] if place else request.args.get("number", type=int)
        )

    @app.get("/api/head-question")
    def head_question() -> Json:
        adviser.want_trees()
        return tree_views.head_question(look(), adviser.parsing)

    @app.get("/api/search")
    def search() -> Json:
        return look().search(*query(), request.args.get("show", "all"), request.args.get("at", ""))

    @app.get("/api/sentences")
    def sentences() -> Json:
        content = look().sentences(numbers := request.args.getlist("number", int), *query())
        if request.args.get("columns") == "true":
            adviser.want_guesses(numbers)
        return content

    @app.get("/api/progress")
    def progress() -> Json:
        adviser.want_review()
        steps = min(max(0, request.args.get("steps", 10, int)), _MOST_STEPS)
        return progress_of(look(), steps, request.args.get("answers") != "false")

    @app.post("/api/steps")
    def step() -> Json:
        sent = parse_step(content := request.get_json(), project)
        state = project.record(*sent)
        # An undo or a redo may have something to add to its name.
        made = state.ledger.entries.get(sent.key)
        reply: Json = {"seen": state.key, "remark": made.step.summary if made and made.step.target else None}
        if isinstance(word := content.get("parse"), str):
            with suppress(PrgraphError):  # The step is saved, whatever becomes of this.
                views = look()
                reply["tree"] = tree_views.tree(views, adviser.parsing, views.state.place(word)[0])
        return reply

    @app.get("/api/export")
    def export() -> Response:
        with adviser.training:
            content = _export(project, request.args["what"], request.args["format"], adviser.threads)
        return send_file(
            io.BytesIO(content), "application/octet-stream", as_attachment=True, download_name="export"
        )

    return app


def _guard(app: Flask, token: str) -> None:
    @app.before_request
    def refuse_strangers() -> None:
        if request.endpoint in ("static", "enter"):
            return
        is_api, own = request.path.startswith("/api/"), f"http://{request.host}"
        is_own = request.headers.get("Sec-Fetch-Site", "same-origin") == "same-origin"
        if is_api and not (is_own and request.headers.get("Origin", own) == own):
            abort(403, "only the project's own page may ask this")
        # Not in a cookie, which a browser would also send to any other account's server on this machine.
        given = request.headers.get(_TOKEN_HEADER) if is_api else request.args.get("token")
        if not hmac.compare_digest((given or "").encode(errors="replace"), token.encode()):
            abort(
                403, "this address does not open the project; use the whole one that “prgraph label” prints"
            )

    @app.after_request
    def restrict(response: Response) -> Response:
        response.headers.update(_HEADERS)
        if request.path.endswith(".svg"):  # A browser asks for the icon whenever the address changes.
            response.headers["Cache-Control"] = "max-age=86400"
        if request.path.endswith(".js") and response.status_code == 200:
            response.mimetype = "text/javascript"  # Windows may have it down as plain text.
        return response

    # The page gives a step up after 409, 413 and 422, and sends it again after any other failure.
    @app.errorhandler(StaleError)
    def explain_staleness(error: StaleError) -> tuple[Response, int]:
        return jsonify(error=str(error), held=error.held), 409

    @app.errorhandler(PrgraphError)
    @app.errorhandler(UnicodeError)
    @app.errorhandler(OSError)
    def explain(error: Exception) -> tuple[Response, int]:
        return jsonify(error=str(error)), 503 if isinstance(error, StorageError | OSError) else 422

    @app.errorhandler(HTTPException)
    def explain_refusal(error: HTTPException) -> tuple[Response, int]:
        if request.path.startswith("/api/"):
            return jsonify(error=error.description), error.code or 500
        return Response(f"prgraph: {error.description}\n", mimetype="text/plain"), error.code or 500


def _export(project: Project, what: str, format: str, threads: int) -> bytes:
    if what == "model":
        with tempfile.TemporaryDirectory() as folder:
            trained(project, threads).save(path := Path(folder, "export.model"))
            return path.read_bytes()
    if what != "split":
        return _written(
            exported(project, format, what == "checked", what == "complete", threads), format, project
        )
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for part, sentences in treebank_files(project, format).items():
            name = project.path.stem.encode(errors="replace").decode()
            archive.writestr(f"{name}-{part}.{format}", _written(sentences, format, project))
    return content.getvalue()


def _written(sentences: Sequence[Sentence], format: str, project: Project) -> bytes:
    content = io.BytesIO()
    with io.TextIOWrapper(content, "utf-8-sig" if format == "csv" else "utf-8", newline="\n") as stream:
        write_sentences(sentences, stream, format, project.column)
        stream.flush()
        return content.getvalue()
