"""Launches and grades, between a real server and a platform on loopback."""

import re

import pytest
import requests
from course_support import DOUBTFUL_UNSEEN, FAILS_UNSEEN, make_course, served
from lti_platform import CLAIM, running_platform, with_new_keys
from support import RIGHT, run, wait_for, write


@pytest.fixture(scope="module")
def connected(tmp_path_factory):
    folder = make_course(tmp_path_factory.mktemp("lti"), ["ada", "bao", "cleo", "dev", "esi"], lab="", other="")
    with running_platform() as platform, pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "localhost,127.0.0.1")
        write(folder, {"course.toml": (folder / "course.toml").read_text() + platform.settings() + 'context = "cs1"\n'})
        with served(folder) as server:
            platform.register(server.address)
            yield platform, server


@pytest.fixture
def platform(connected):
    connected[0].claims, connected[0].seconds = {}, 300
    return connected[0]


@pytest.fixture
def server(connected):
    return connected[1]


def begin(platform, user, assignment="-"):
    """A browser's session, and the form that the platform has it send."""
    browser = requests.Session()
    form = browser.get(f"{platform.address}/open", params={"user": user, "assignment": assignment}).text
    return browser, re.search('action="(.*?)"', form)[1], dict(re.findall('name="(.*?)" value="(.*?)"', form))


def launch(platform, user, assignment="-"):
    browser, action, fields = begin(platform, user, assignment)
    return browser.post(action, fields)


def test_a_student_arrives_signed_in_even_from_a_frame(platform, page):
    page.goto(f"{platform.address}/frame?user=ada&assignment=lab")
    with page.expect_popup() as opened:
        page.frame_locator("iframe").get_by_role("button", name="new tab").click()
    opened.value.get_by_role("heading", name="Counting lab").wait_for()
    assert "Ada Example" in opened.value.locator("header").inner_text()


def test_the_platforms_staff_are_not_signed_in(platform):
    reply = launch(platform, "pat", "lab")
    assert "The platform is connected" in reply.text and not reply.cookies


@pytest.mark.parametrize(
    ("claims", "said"),
    [
        ({"aud": "tool-2"}, "Client id"),
        ({"iss": "https://other.invalid"}, "not found"),
        ({CLAIM + "deployment_id": "deployment-2"}, "deployment-2"),
        ({CLAIM + "context": {"id": "cs2"}}, 'context = "cs2"'),
        ({CLAIM + "custom": {"assignment": "gone"}}, "does not have"),
        ({CLAIM + "lis": {"person_sourcedid": "nobody"}}, "The roster has nobody"),
        ({CLAIM + "lis": {}}, "did not send your sourcedid"),
        ({CLAIM + "lis": {"person_sourcedid": "bao"}}, "Another account"),
    ],
)
def test_a_launch_that_is_not_for_this_course_and_student_is_refused(platform, claims, said):
    assert launch(platform, "bao").ok
    platform.claims = claims
    reply = launch(platform, "stranger")
    assert (reply.status_code in (403, 404), said in reply.text, bool(reply.cookies)) == (True, True, False), reply.text


def test_a_launch_serves_once_in_its_own_browser_and_only_as_it_was_signed(platform):
    browser, action, fields = begin(platform, "ada")
    assert "State not found" in requests.post(action, fields).text
    assert "Ada Example" in browser.post(action, fields).text
    assert "Invalid Nonce" in browser.post(action, fields).text
    browser, action, other = begin(platform, "bao")
    mixed = other["id_token"].rpartition(".")[0] + "." + fields["id_token"].rpartition(".")[2]
    assert "Signature verification failed" in browser.post(action, other | {"id_token": mixed}).text
    assert browser.post(action, other | {"id_token": "W10.W10.W10"}).status_code == 403
    platform.seconds = -60
    assert "expired" in launch(platform, "ada").text


def test_the_platform_can_change_its_key(platform):
    assert launch(platform, "ada").ok
    with_new_keys(platform.registration)
    assert [launch(platform, "ada").ok for _ in range(2)][-1]


def test_released_grades_go_back_through_refusals_and_a_restart(platform, server):
    for student, code in (("ada", RIGHT), ("bao", FAILS_UNSEEN), ("cleo", DOUBTFUL_UNSEEN)):
        assert launch(platform, student, "lab").ok
        server.submit(student, "lab", code)
    server.submit("dev", "lab", RIGHT)
    server.submit("ada", "other", FAILS_UNSEEN)
    server.wait_for_grade("dev", "lab", "14")
    server.wait_for_grade("ada", "other", "10")
    platform.refuses = {"user-ada": 503, "user-bao": 503}
    assert not platform.scores
    server.post("Pat", "/staff/assignments/lab/release")
    wait_for(lambda: len(platform.refused) >= 2)
    assert "have not reached the platform" in server.ask("Pat", "/staff/").text

    server.kill()
    platform.refuses = {"user-ada": 422}
    server.start()
    wait_for(lambda: "refused those of ada (422)" in server.ask("Pat", "/staff/").text)
    assert platform.scores == [("lab", "user-bao", 10, 10)]
    platform.refuses = {}
    assert run("override", server.folder / "results/lab", "cleo", "after", "3").returncode == 0
    server.post("Pat", "/staff/assignments/other/release")
    wait_for(lambda: len(platform.scores) >= 4)
    later = [("lab", "user-ada", 14, 10), ("lab", "user-cleo", 9, 10), ("propgrade-other", "user-ada", 10, 10)]
    assert sorted(platform.scores[1:]) == later
    assert "none for 1 student who never came" in server.ask("Pat", "/staff/").text
