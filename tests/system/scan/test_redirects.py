"""brevis-scan follows targets' redirects."""

import json
import threading

import pytest

from harness import unique, wait_until
from outside import Site
from scanning import count, let_pass, shorten, statuses


def redirect(location):
    return 302, {"Location": location}


def test_no_target_is_fetched_by_default_and_old_ones_only_when_asked(api, scan, site):
    scan.settings["safety.fetch_networks"] = "127.0.0.1"
    shorten(api, site.url + "/old")
    scan()
    scan.settings["safety.follow_redirects"] = "on"
    shorten(api, site.url + "/new")
    scan()
    assert site.requests == ["/new"]
    scan("--all")
    scan("--all")
    assert site.requests == ["/new", "/old"]


@pytest.mark.threads
def test_a_clean_url_that_leads_to_a_listed_one_or_a_program_is_blocked(api, follow, site):
    site.pages = {
        "/a": redirect("b"), "/b": (200, {"Refresh": f"0; url={site.url}/listed"}),
        "/c": redirect("/get"),
        "/get": (200, {"Content-Disposition": "attachment; filename=a.exe"}),
        "/d": redirect("/page"), "/e": redirect("file:///nowhere"),
        "/f": lambda handler: (handler.wfile.write(b"HTTP/1.1 103 Early Hints\r\n\r\n")
                               and redirect("/listed")),
    }
    follow.list(site.url + "/listed")
    codes = shorten(api, *(f"{site.url}/{path}" for path in "acdef"))
    follow()
    assert statuses(api, codes) == [403, 403, 302, 302, 403] and "/listed" not in site.requests
    assert "redirects to" in api.visit(codes[0]).text and "program" in api.visit(codes[1]).text


def test_a_redirect_to_a_listed_host_is_seen_whatever_marks_a_browser_allows(api, follow, site):
    site.pages["/a"] = redirect(f"http://a$b.listed.localhost:{site.server_port}/")
    follow.list("listed.localhost")
    codes = shorten(api, site.url + "/a")
    follow()
    assert statuses(api, codes) == [403]


@pytest.mark.core
def test_a_changed_list_applies_to_redirects_without_another_fetch(api, follow, site):
    site.pages["/a"] = redirect("/b")
    codes = shorten(api, site.url + "/a")
    follow()
    follow.list(site.url + "/b")
    follow()
    assert statuses(api, codes) == [403]
    follow.list()
    follow()
    assert statuses(api, codes) == [302] and site.requests == ["/a", "/b"]


def test_google_is_asked_about_where_a_target_leads(api, follow, site, google):
    site.pages["/a"] = redirect("/b")
    google.flag(site.url + "/b")
    code, = shorten(api, site.url + "/a")
    follow()
    follow()
    assert "redirects to" in api.visit(code).expect(403).text and site.requests == ["/a", "/b"]


def test_an_address_that_is_not_public_is_never_connected_to(stack, api, follow, site):
    del follow.settings["safety.fetch_networks"]
    codes = shorten(api, site.url, f"http://[::ffff:127.0.0.1]:{site.server_port}/")
    follow()
    assert not site.requests
    assert statuses(api, codes) == [302, 302] and count(stack, "check_at IS NULL") == 2


def test_the_guard_holds_on_every_hop_and_against_proxy_variables(api, follow, site):
    with Site("127.0.0.2") as private, Site() as proxy:
        site.pages = {"/a": redirect(private.url),
                      "/b": redirect(f"http://0x7f000002:{private.server_port}/")}
        shorten(api, site.url + "/a", site.url + "/b", private.url)
        follow(env={"http_proxy": proxy.url, "all_proxy": proxy.url, "ALL_PROXY": proxy.url,
                    "no_proxy": "", "NO_PROXY": ""})
    assert sorted(site.requests) == ["/a", "/b"] and not private.requests and not proxy.requests


def test_a_fetch_ends_at_the_headers_and_at_its_limits(stack, api, follow, site):
    hung_up = threading.Event()

    def endless_headers(handler):
        try:
            handler.wfile.write(b"HTTP/1.1 200 OK\r\n")
            for _ in range(50_000):
                handler.wfile.write(b"X-More: " + b"x" * 1000 + b"\r\n")
        except OSError:
            hung_up.set()

    def body_that_never_comes(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: application/x-msi\r\n\r\n")
        site.hang(handler)

    site.pages = {"/headers": endless_headers, "/body": body_that_never_comes,
                  "/ping": redirect("/pong"), "/pong": redirect("/ping")}
    follow.settings["safety.timeout"] = "5m"
    codes = shorten(api, *(site.url + path for path in ("/headers", "/body", "/ping")))
    follow()
    wait_until(hung_up.is_set, "the scan to hang up")
    assert statuses(api, codes) == [302, 403, 302]
    assert site.requests.count("/ping") + site.requests.count("/pong") == 21


def test_a_target_that_does_not_answer_is_tried_a_few_times_more(stack, api, follow, site):
    site.pages = {"/late": (503, {}), "/never": (503, {}), "/hung": site.hang}
    codes = shorten(api, *(site.url + path for path in site.pages))
    follow.settings["safety.timeout"] = "100ms"
    follow()
    assert count(stack, "check_at IS NULL") == 0
    del follow.settings["safety.timeout"]
    site.pages["/late"] = site.pages["/hung"] = 200, {"Content-Type": "application/x-msi"}
    follow()
    assert statuses(api, codes) == [403, 302, 403]

    site.requests.clear()
    for minutes, tries in [(59, 0), (1, 1), (23 * 60, 1), (60, 2), (10_000, 2)]:
        let_pass(stack, minutes)
        follow()
        assert site.requests == ["/never"] * tries


def test_an_imported_block_for_redirects_stays_until_the_target_is_fetched(stack, api, scan, site):
    code = unique()
    row = {"code": code, "longUrl": site.url + "/page", "botClicks": 0, "block": "redirects"}
    stack.ctl("import", "--user", "admin", "-", input=json.dumps(row))
    scan("--all")
    assert statuses(api, [code]) == [403]
    scan.settings.update({"safety.follow_redirects": "on", "safety.fetch_networks": "127.0.0.1"})
    site.pages = {"/page": redirect("/next"), "/next": (503, {})}
    scan("--all")
    assert statuses(api, [code]) == [403] and site.requests[:2] == ["/page", "/next"]
    del site.pages["/next"]
    let_pass(stack, 61)
    scan()
    assert statuses(api, [code]) == [302]
