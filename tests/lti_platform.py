"""A learning platform on loopback. Its side of LTI 1.3 is lti1p3platform's, which shares no code with our library."""

import threading
from contextlib import contextmanager
from html import escape

from flask import Flask, jsonify, redirect, request
from jwcrypto.jwk import JWK
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.request import Request
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService
from werkzeug.serving import make_server

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
ROLE = "http://purl.imsglobal.org/vocab/lis/v2/membership#"


def with_new_keys(registration):
    key = JWK.generate(kty="RSA", size=2048)
    registration.set_platform_public_key(key.export_to_pem().decode())
    return registration.set_platform_private_key(key.export_to_pem(True, None).decode())


class Configuration(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, registration):
        self._registration = registration

    def get_registration_by_params(self):
        return self._registration


class FlaskRequest(Request):
    def build_metadata(self, request):
        data = {"form_data": request.form, "get_data": request.args.to_dict(), "json": request.get_json(silent=True)}
        return data | {"method": request.method, "headers": request.headers, "path": request.path}


class Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = hint

    def get_redirect(self, url):
        return redirect(url)


class Launch(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, data):
        fields = "".join(f'<input name="{name}" value="{escape(data[name])}">' for name in ("state", "id_token"))
        form = f'<form method="post" action="{data["launch_url"]}">{fields}</form>'
        return form + "<script>document.forms[0].submit()</script>"


class Gradebook(AssignmentsGradesService):
    def find_lineitems(self):
        return {"content": list(self.platform.columns.values()), "has_next": False}

    def create_lineitem(self, column):
        name = column["tag"]
        self.platform.columns[name] = column | {"id": f"{self.platform.address}/columns/{name}"}
        return self.platform.columns[name]

    def update_score(self, column, score):
        self.platform.scores.append((column, score["userId"], score["scoreGiven"], score["scoreMaximum"]))
        return UpdateScoreStatus.SUCCESS

    find_lineitem = update_lineitem = delete_lineitem = get_results = None


class Platform:
    """`claims` replace those of the next launches. `refuses` has, by user, the status with which a score is refused."""

    def __init__(self):
        self.registration = with_new_keys(Registration()).set_client_id("tool-1").set_deployment_id("deployment-1")
        self.configuration = Configuration(registration=self.registration)
        self.claims, self.seconds, self.columns, self.scores, self.refuses, self.refused = {}, 300, {}, [], {}, []
        self.app = Flask(__name__)
        self.app.get("/frame")(self.frame)
        self.app.get("/open")(self.open)
        self.app.get("/auth")(self.auth)
        self.app.get("/keys")(self.keys)
        self.app.post("/token")(self.token)
        self.app.route("/columns", methods=["GET", "POST"])(self.list_or_add)
        self.app.post("/columns/<column>/scores")(self.score)

    def settings(self):
        urls = "".join(
            f'{name}_url = "{self.address}/{path}"\n'
            for name, path in (("login", "auth"), ("token", "token"), ("keys", "keys"))
        )
        return f'\n[lti]\nissuer = "{self.address}"\nclient_id = "tool-1"\ndeployments = ["deployment-1"]\n{urls}'

    def register(self, tool):
        self.registration.set_iss(self.address).set_oidc_login_url(f"{tool}/lti/login")
        self.registration.set_launch_url(f"{tool}/lti/launch").set_tool_key_set_url(f"{tool}/lti/keys")

    def frame(self):
        return f'<iframe src="/open?{request.query_string.decode()}" width="600" height="300"></iframe>'

    def open(self):
        login = Login(request, self.configuration)
        login.set_lti_message_hint(request.args.get("assignment", "-"))
        return login.initiate_login(request.args["user"])

    def auth(self):
        user, assignment = request.args["login_hint"], request.args["lti_message_hint"]
        launch = Launch(FlaskRequest(request), self.configuration)
        launch.set_user_data(f"user-{user}", [ROLE + ("Instructor" if user == "pat" else "Learner")])
        launch.set_resource_link_claim(f"link-{assignment}")
        launch.set_launch_context_claim("cs1")
        launch.set_ags(f"{self.address}/columns", None if assignment == "-" else f"{self.address}/columns/{assignment}")
        launch.set_custom_parameters_claim({} if assignment == "-" else {"assignment": assignment})
        launch.set_extra_claims({CLAIM + "lis": {"person_sourcedid": user.upper()}} | self.claims)
        return launch.set_id_token_expiration(self.seconds).lti_launch()

    def keys(self):
        return self.configuration.get_jwks()

    def token(self):
        return self.configuration.get_access_token(request.form)

    def gradebook(self):
        service = Gradebook(FlaskRequest(request), self.configuration, f"{self.address}/columns")
        service.platform = self
        return service

    def list_or_add(self):
        service = self.gradebook()
        reply = service.handle_resp(
            service.handle_get_lineitems if request.method == "GET" else service.handle_create_lineitem
        )
        return jsonify(reply.result["content"] if reply.code == 200 else reply.result), reply.code

    def score(self, column):
        if status := self.refuses.get(request.json["userId"]):
            self.refused.append(status)
            return "", status
        service = self.gradebook()
        return "", service.handle_resp(service.handle_update_score, line_item_id=column).code


@contextmanager
def running_platform():
    """It is named localhost, so that to a browser the tool at 127.0.0.1 is another site."""
    platform = Platform()
    server = make_server("127.0.0.1", 0, platform.app, threaded=True)
    platform.address = f"http://localhost:{server.port}"
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield platform
    finally:
        server.shutdown()
