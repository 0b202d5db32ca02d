"""The page's routes, and the rules that keep other sites out."""

import io
import tempfile
from pathlib import Path

from flask import Flask, Response, abort, jsonify, render_template, request, send_file
from werkzeug.exceptions import HTTPException

from prgraph.base.errors import PrgraphError
from prgraph.formats import OUTPUT_FORMATS, write_sentences
from prgraph.labelling.page.adviser import Adviser
from prgraph.labelling.page.steps import parse_step
from prgraph.labelling.page.views import Json, Views
from prgraph.labelling.project.export import exported, trained
from prgraph.labelling.project.store import Project, StorageError

PROJECT_HEADER = "X-Prgraph-Project"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cache-Control": "no-store",
}


def create_app(project: Project, adviser: Adviser) -> Flask:
    app = Flask(__name__, template_folder="static")
    # A site that points its own name at this machine still sends that name as the host.
    app.config.update(TRUSTED_HOSTS=["127.0.0.1", "localhost"], MAX_CONTENT_LENGTH=2_000_000)
    _guard(app, project)

    def shown(views: Views, content: Json) -> Json:
        return content | {"revision": views.state.revision}

    def with_guesses(views: Views, content: Json) -> Json:
        if request.args.get("columns") == "true":
            adviser.want_guesses([sentence["number"] for sentence in content["sentences"]])
        return shown(views, content)

    def look() -> Views:
        return Views(project, adviser.advice)

    def place() -> tuple[int, int]:
        return request.args.get("sentence", -1, int), request.args.get("token", -1, int)

    @app.get("/")
    def page() -> str:
        name = project.path.stem.encode(errors="replace").decode()
        about = {"name": name, "project": project, "has_columns": bool(project.state().cells)}
        return render_template("index.html", formats=OUTPUT_FORMATS, **about)

    @app.get("/api/status")
    def status() -> Json:
        return shown(views := look(), views.status())

    @app.get("/api/questions")
    def questions() -> Json:
        return shown(views := look(), views.questions(place()))

    @app.get("/api/question")
    def question() -> Json:
        return shown(views := look(), views.question(place()))

    @app.get("/api/search")
    def search() -> Json:
        asked = request.args
        query = asked.get("word", "").strip(), asked.get("tag", type=int), asked.get("show", "all")
        return with_guesses(views := look(), views.search(*query, asked.get("offset", 0, int)))

    @app.get("/api/sentences")
    def sentences() -> Json:
        return with_guesses(views := look(), views.sentences(request.args.getlist("number", int)))

    @app.get("/api/progress")
    def progress() -> Json:
        adviser.want_review()
        return shown(views := look(), views.progress())

    @app.post("/api/steps")
    def step() -> Json:
        return {"revision": project.record(*parse_step(request.get_json())).revision}

    @app.get("/api/export")
    def export() -> Response:
        with adviser.training:
            content = _export(project, request.args["what"], request.args["format"], adviser.threads)
        return send_file(
            io.BytesIO(content), "application/octet-stream", as_attachment=True, download_name="export"
        )

    return app


def _guard(app: Flask, project: Project) -> None:
    @app.before_request
    def refuse_strangers() -> None:
        if not request.path.startswith("/api/"):
            return
        own = f"http://{request.host}"
        is_own = request.headers.get("Sec-Fetch-Site", "same-origin") == "same-origin"
        # A browser lets another site add a header only with our consent, which is never given.
        if not is_own or request.headers.get("Origin", own) != own or PROJECT_HEADER not in request.headers:
            abort(403, "only the project's own page may ask this")
        if request.headers[PROJECT_HEADER] != project.identifier:
            abort(503, "another project is now served at this address")

    @app.after_request
    def restrict(response: Response) -> Response:
        response.headers.update(_HEADERS)
        if request.path.endswith(".js") and response.status_code == 200:
            response.mimetype = "text/javascript"  # Windows may have it down as plain text.
        return response

    # The page sends a step again after a status from 500 up, and gives it up after any other.
    @app.errorhandler(PrgraphError)
    @app.errorhandler(UnicodeError)
    @app.errorhandler(OSError)
    def explain(error: Exception) -> tuple[Response, int]:
        return jsonify(error=str(error)), 503 if isinstance(error, StorageError | OSError) else 422

    @app.errorhandler(HTTPException)
    def explain_refusal(error: HTTPException) -> tuple[Response, int]:
        return jsonify(error=error.description), error.code or 500


def _export(project: Project, what: str, format: str, threads: int) -> bytes:
    if what == "model":
        with tempfile.TemporaryDirectory() as folder:
            trained(project, threads).save(path := Path(folder, "export.model"))
            return path.read_bytes()
    sentences = exported(project, format, what == "checked", what == "complete", threads)
    content = io.BytesIO()
    with io.TextIOWrapper(content, "utf-8-sig" if format == "csv" else "utf-8", newline="\n") as stream:
        write_sentences(sentences, stream, format, project.column)
        stream.flush()
        return content.getvalue()
