import pytest
from django.test import Client

from courseapp.practice.traffic.models import TrafficEndpoint


class Agent:
    """A program that holds a base URL, and no cookie."""

    def __init__(self, token):
        self.base = f"/traffic/api/{token}"

    def post(self, path, body, **headers):
        client = Client(enforce_csrf_checks=True)
        return client.post(self.base + path, body, "application/json", headers=headers)

    def send(self, dialect, request, **headers):
        path = dialect.url_path(request.model, stream=request.stream)
        return self.post(path, dialect.encode_request(request), **headers)

    def reply(self, dialect, request):
        response = self.send(dialect, request)
        assert response.status_code == 200, response.content
        if request.stream:
            return dialect.accumulate(dialect.unframe([response.content]))
        return dialect.decode_reply(response.json())


@pytest.fixture
def start(db):
    """Gives a browser a base URL, and returns a program that uses it."""

    def start(browser):
        browser.post("/traffic/start/")
        return Agent(TrafficEndpoint.objects.latest("pk").token)

    return start


@pytest.fixture
def agent(start, learner):
    return start(learner)
