import re

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance


@pytest.mark.parametrize("mode", list(GenerationMode))
@pytest.mark.parametrize("path", ["/parse", "/model/parse"])
def test_generated_requests_get_documented_answers(server, path, mode):
    schema = schemathesis.openapi.from_dict(server.client.get("/openapi.json").json())
    checks = [not_a_server_error, status_code_conformance, response_schema_conformance]

    @settings(
        derandomize=True,
        max_examples=15,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(schema[path]["POST"].as_strategy(generation_mode=mode))
    def ask(case):
        case.call_and_validate(base_url=server.url, checks=checks)

    ask()


def test_the_reference_page_lists_the_routes_and_loads_nothing_from_outside(server):
    page = server.client.get("/docs")
    assert "POST /parse" in page.text
    assert not re.search(r"<script|(href|src)=\"(\w+:)?//", page.text)
    assert "default-src 'none'" in page.headers["content-security-policy"]
