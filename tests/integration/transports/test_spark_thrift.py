import pytest
from asking import arguments, failure, interrupt, rows
from mock_server import HANG_UP, STAY_SILENT, Answer, self_signed_certificate
from mock_spark import FAILED, RUNNING, MockSpark, SocketSpark, page, reply, state

READ, WRITE = "select n from subject", "insert into subject values (1)"


def test_pages_are_fetched_until_one_is_empty(project):
    pages = [page([["a"], [None]]), page([["é"]])]
    with MockSpark(FetchResults=pages, GetOperationStatus=[state(RUNNING)]) as server:
        assert rows(project, server.output("spark"), READ) == ["a", "None", "é"]
        assert server.calls()[-2:] == ["CloseOperation", "CloseSession"]


def test_a_failure_is_told_without_its_stack_trace(project):
    message = "HiveSQLException: Error running query: [DIVIDE_BY_ZERO] no\n\tat org.apache.spark.Thing"
    with MockSpark(GetOperationStatus=[state(FAILED, message)]) as server:
        printed = failure(project, server.output("spark"), WRITE)
    assert "[DIVIDE_BY_ZERO] no" in printed
    assert "org.apache" not in printed
    assert "may or may not" not in printed


@pytest.mark.parametrize("fault", [HANG_UP, Answer("", 504), Answer(""), STAY_SILENT])
def test_a_write_is_never_resent(project, fault):
    with MockSpark(ExecuteStatement=[fault]) as server:
        printed = failure(project, server.output("spark", connect_retries=3, request_timeout=1), WRITE)
        assert len(server.statements) == 1
    assert "may or may not" in printed


@pytest.mark.parametrize("fault", [HANG_UP, Answer(page([["b"]]).body[:-9]), reply("FetchResults", {3: {0x501: [{}]}})])
def test_a_lost_page_is_never_skipped(project, fault):
    with MockSpark(FetchResults=[page([["a"]]), fault, page([["c"]])]) as server:
        assert "row: " not in failure(project, server.output("spark"), READ)


def test_the_query_timeout_cancels_the_statement(project):
    with MockSpark(GetOperationStatus=[state(RUNNING)] * 1000) as server:
        assert "query_timeout" in failure(project, server.output("spark", query_timeout=1), READ)
        assert "CancelOperation" in server.calls()


def test_ctrl_c_cancels_the_statement(project):
    with MockSpark(GetOperationStatus=[STAY_SILENT]) as server:
        interrupt(project, server.output("spark"), WRITE, server)
        assert "CancelOperation" in server.calls()


def test_databricks_gets_its_token_over_verified_https(project, tmp_path):
    certificate = self_signed_certificate(tmp_path)
    starting = Answer("", 503, {"Retry-After": 0})
    with MockSpark(lambda sql: (["n"], [["a"]]), certificate, OpenSession=[starting]) as server:
        output = server.output("databricks", host=f"127.0.0.1:{server.server_port}", connect_retries=1)
        assert "is not trusted" in failure(project, output, READ)
        assert rows(project, {**output, "ca_cert": str(certificate)}, READ) == ["a"]
        opening = server.received[0]
    assert (opening.path, opening.headers["Authorization"]) == ("/sql/1", "Bearer t0ps3cret")
    assert b"lake" in opening.body


@pytest.mark.parametrize("password, auth", [("quince-4471", "LDAP"), (None, "NOSASL")])
def test_a_socket_works_with_sasl_and_without(project, password, auth):
    with MockSpark(lambda sql: (["n"], [["a"]])) as spark, SocketSpark(spark, password) as server:
        assert rows(project, server.output(auth=auth, password=password), READ) == ["a"]


def test_a_wrong_password_is_explained(project):
    with MockSpark() as spark, SocketSpark(spark, "right") as server:
        assert "refused the sign-in" in failure(project, server.output(auth="LDAP", password="wrong"), READ)


def test_a_write_is_not_resent_when_the_socket_closes(project):
    with MockSpark(GetOperationStatus=[HANG_UP]) as spark, SocketSpark(spark, "x") as server:
        assert "may or may not" in failure(project, server.output(), WRITE)
        assert len(spark.statements) == 1


def test_a_service_principals_token_is_renewed_before_it_expires(project):
    tokens = [{"access_token": "brief-token", "expires_in": 1}, {"access_token": "lasting-token", "expires_in": 3600}]
    with MockSpark() as server:
        server.script = lambda request: Answer(tokens.pop(0)) if "oidc" in request.path else server.answer(request)
        rows(project, server.output("databricks", token=None, client_id="app", client_secret="app-secret"), READ)
    trade, first, _, *others = server.received
    assert (trade.path, trade.body) == ("/oidc/v1/token", b"grant_type=client_credentials&scope=all-apis")
    assert first.headers["Authorization"] == "Bearer brief-token"
    assert {request.headers["Authorization"] for request in others} == {"Bearer lasting-token"}


def test_false_from_an_environment_variable_is_false(project):
    with MockSpark(lambda sql: (["n"], [["1"]])) as spark, SocketSpark(spark) as server:
        assert rows(project, server.output(auth="NOSASL", use_ssl="false"), READ) == ["1"]
        assert "true or false" in project.run(*arguments(project, server.output(use_ssl="no"), READ), exits=2)
