"""brevis-scan. Each test starts with no links, so that no scan meets another test's targets."""

import fcntl
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import BIN, run, unique, wait_until
from outside import CANARY, FRAME_ONLY, MALWARE, SafeBrowsing, Site, WebRisk, json_answer

MINUTE = 60_000_000


class Scanner:
    """Runs brevis-scan with settings of its own, which brevisd does not have."""

    def __init__(self, stack, directory, nowhere):
        self.stack, self.directory = stack, directory
        self.settings = {"safety.safe_browsing_url": nowhere, "safety.web_risk_url": nowhere}

    def list(self, *lines):
        path = self.settings["safety.blocklist"] = self.directory / "list.txt"
        path.write_text("\n".join(lines))

    def __call__(self, *arguments, check=True, env=None):
        config = self.stack.write_config(self.directory / "scan.conf", self.settings)
        result = run(BIN / "brevis-scan", "--config", config, *arguments, check=check,
                     env=env or {"no_proxy": "*"})
        assert arguments or not check or result.stdout + result.stderr == ""
        return result


@pytest.fixture(scope="module")
def own_stack(module_stack):
    return module_stack()


@pytest.fixture
def stack(own_stack):
    for table in ("links", "scan_state", "job_runs"):
        own_stack.sql_everywhere(f"DELETE FROM {table}")
    return own_stack


@pytest.fixture
def api(stack):
    return stack.admin


@pytest.fixture
def site():
    with Site() as server:
        yield server


@pytest.fixture
def scan(stack, tmp_path, site):
    return Scanner(stack, tmp_path, site.url)


@pytest.fixture
def follow(scan):
    scan.settings.update({"safety.follow_redirects": "on", "safety.fetch_networks": "127.0.0.1"})
    return scan


@pytest.fixture(params=[SafeBrowsing, WebRisk])
def google(request, scan):
    with request.param() as server:
        scan.settings.update(server.settings)
        yield server


def only(service):
    return pytest.mark.parametrize("google", [service], indirect=True)


def shorten(api, *urls):
    results = api.post("/api/links", json={"links": [{"longUrl": url} for url in urls]}).json
    return [link["code"] for link in results["results"]]


def statuses(api, codes):
    return [api.visit(code).status for code in codes]


def count(stack, condition):
    rows = stack.sql_everywhere(f"SELECT COUNT(*) FROM links WHERE {condition}")
    return sum(number for number, in rows)


def has_ended_well(stack):
    return bool(stack.sql("shard0", "SELECT 1 FROM job_runs WHERE job = 'scan'"))


def let_pass(stack, minutes):
    """As if the verdicts and the retries had been set that long ago."""
    stack.sql_everywhere("UPDATE links SET check_at = check_at - %s, block_until = "
                         "IF(block IN (4, 5), block_until - %s, block_until)",
                         *[minutes * MINUTE] * 2)
    stack.redis().flushall()


# Blocklists

def test_a_listed_link_gets_a_warning_that_does_not_lead_on(stack, api, scan):
    bad, good = shorten(api, "https://www.evil.example/x", "https://good.example/")
    assert statuses(api, [bad, good]) == [302, 302]
    scan.list("evil.example")
    report = scan("--verbose").stdout
    for path in (bad, bad + "+"):
        page = api.visit(path).expect(403)
        assert "list of unsafe sites" in page.text and "evil.example" not in page.text
        assert page.location is None and "Google" not in page.text
    assert api.visit(good).status == 302
    assert f"blocked {stack.url}/{bad}: " in report and good not in report
    assert has_ended_well(stack)


@pytest.mark.core
def test_old_links_are_blocked_and_freed_as_the_list_changes(stack, api, scan):
    codes = shorten(api, "https://a.example/", "https://b.example/")
    scan()
    scan.list("a.example")
    scan()
    assert statuses(api, codes) == [403, 302]
    scan.list("b.example")
    scan()
    assert statuses(api, codes) == [302, 403]
    assert scan("--verbose").stdout.startswith("0 checked")
    del scan.settings["safety.blocklist"]
    scan()
    assert statuses(api, codes) == [302, 302]


def test_every_page_of_a_large_bucket_is_scanned(stack, api, scan):
    code, = shorten(api, "https://evil.example/")
    shard = stack.shard_of(code)
    columns = [row[0] for row in stack.sql(shard, "SHOW COLUMNS FROM links")]
    varied = {"code": "CONCAT(code, n)", "domain": "n MOD 2", "id": "n"}
    stack.sql(shard, "INSERT INTO links WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL "
              "SELECT n + 1 FROM numbers WHERE n < 600) SELECT "
              + ", ".join(varied.get(name, name) for name in columns) + " FROM links, numbers")
    scan()
    assert count(stack, "check_at IS NULL") == 601
    assert scan("--all", "--verbose").stdout.startswith("601 checked")


def test_a_broken_feed_stops_the_scan_and_frees_nothing(api, scan):
    codes = shorten(api, "https://evil.example/")
    scan.list("evil.example")
    scan()
    scan.list("<html>", "<h1>Too many requests</h1>")
    result = scan(check=False)
    assert result.returncode == 1 and "list.txt:1: " in result.stderr
    assert statuses(api, codes) == [403]


def test_a_scan_never_undoes_an_operator(stack, api, scan):
    cleared, blocked, early = codes = shorten(api, *(f"https://{name}.example/" for name in "aba"))
    stack.ctl("link", "unblock", early)
    stack.ctl("link", "block", blocked, "--reason", "Spam <b>")
    scan.list("a.example", "b.example")
    scan()
    assert statuses(api, codes) == [403, 403, 302]
    stack.ctl("link", "unblock", f"{stack.url}/{cleared}")
    scan.list("a.example")
    scan("--all")
    assert statuses(api, codes) == [302, 403, 302]
    assert "Spam &#60;b&#62;" in api.visit(blocked).text


def test_an_alias_that_is_made_again_is_checked_again(stack, api, scan):
    alias = unique()
    api.shorten("https://good.example/", customAlias=alias)
    stack.ctl("link", "unblock", alias)
    scan.list("evil.example")
    scan()
    api.delete(f"/{alias}").expect(200)
    api.shorten("https://evil.example/", customAlias=alias)
    scan()
    assert api.visit(alias).status == 403


def test_a_shard_that_is_down_holds_back_only_its_own_links(stack, api, scan):
    codes = [stack.link_on(shard, api, long_url="https://evil.example/")["code"]
             for shard in stack.shards]
    scan()
    stack.sql("shard0", "DELETE FROM job_runs")
    scan.list("evil.example")
    scan.settings["shard shard1.hosts"] = scan.directory / "absent.sock"
    result = scan(check=False)
    assert result.returncode == 1 and "shard1" in result.stderr and not has_ended_well(stack)
    assert statuses(api, codes) == [403, 302]
    del scan.settings["shard shard1.hosts"]
    scan()
    assert statuses(api, codes) == [403, 403]


def test_a_second_pass_gives_way_to_one_that_is_running(stack, api, scan):
    shorten(api, "https://good.example/")
    with open(stack.state_directory / "scan.lock", "a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        scan()
        assert "another pass" in scan("--all", check=False).stderr
    assert count(stack, "check_at = 0") == 1 and not has_ended_well(stack)


@pytest.mark.core
def test_disabling_a_user_blocks_their_links_and_enabling_restores_each(stack, api, scan):
    user = stack.new_user()
    hosts = "good", "evil", "evil", "good"
    _, suspect, cleared, blocked = codes = shorten(user, *(f"https://{h}.example" for h in hosts))
    codes += shorten(api, "https://good.example/")
    scan.list("evil.example")
    scan()
    stack.ctl("link", "unblock", cleared)
    stack.ctl("link", "block", blocked)

    late = []
    with ThreadPoolExecutor() as pool:
        disabling = pool.submit(stack.ctl, "user", "disable", user.name, "--block-links")
        while not disabling.done() and (reply := user.try_shorten()).status == 201:
            late.append(reply.json["code"])
            time.sleep(0.1)
        disabling.result()
    scan("--all")
    assert statuses(api, codes) == [403, 403, 403, 403, 302]
    assert set(statuses(api, late)) <= {403}

    stack.ctl("user", "enable", user.name)
    assert statuses(api, codes) == [302, 403, 302, 403, 302]
    scan()
    assert statuses(api, codes) == [302, 403, 302, 403, 302]
    assert "list of unsafe sites" in api.visit(suspect).text


# Look-ups

def test_a_link_that_google_flags_is_blocked_with_its_attribution(api, scan, google):
    bad, good = shorten(api, "https://evil.example/a/b?c=d&e#f", "https://good.example/")
    google.flag("https://evil.example/a/")
    scan()
    page = api.visit(bad).expect(403).text
    assert "may be a phishing site" in page and ">Advisory provided by Google</a>" in page
    assert "evil.example" not in page and api.visit(good).status == 302
    assert google.key not in str(google.requests)


def test_a_clean_link_is_looked_up_once_unless_all_are_asked_for(api, scan, google):
    codes = shorten(api, "https://turns.example/")
    scan()
    google.flag("https://turns.example/")
    scan()
    assert len(google.requests) == 1
    scan("--all")
    assert statuses(api, codes) == [403] and len(google.requests) == 2


def test_a_verdict_is_refreshed_or_lapses(stack, api, scan, google):
    codes = shorten(api, "https://evil.example/")
    google.flag("https://evil.example/")
    google.seconds = 3600
    scan()
    scan()
    assert len(google.requests) == 1
    let_pass(stack, 20)
    scan()
    let_pass(stack, 20)
    assert statuses(api, codes) == [403]

    google.fault = 503, {}
    assert scan(check=False).returncode == 1 and statuses(api, codes) == [403]
    let_pass(stack, 10)
    assert statuses(api, codes) == [302]

    google.fault, google.seconds = None, 0
    scan()
    assert statuses(api, codes) == [403]
    google.threats.clear()
    scan()
    assert statuses(api, codes) == [302] and count(stack, "check_at IS NULL") == 1


def test_an_error_leaves_links_unchecked_and_ends_the_asking(stack, api, scan, google, site):
    codes = shorten(api, *(f"https://evil.example/{number}" for number in range(12)))
    google.flag("https://evil.example/")
    for fault in [(429, {}), json_answer(500, {}), (200, {}), (302, {"Location": site.url}),
                  (200, {"Content-Type": "text/html"}, b"<html>"), json_answer(200, {"a": 1}),
                  (200, {"Content-Type": "application/x-protobuf"}, b"\x0a\x30cut"),
                  (200, {}, bytes(2 << 20)), lambda handler: None]:
        google.fault, google.requests = fault, []
        result = scan(check=False)
        assert result.returncode == 1 and result.stderr.count("stay unchecked") == 1, fault
        assert len(google.requests) == 1 and count(stack, "check_at IS NULL") == 0
    google.fault = google.hang
    scan.settings["safety.timeout"] = "100ms"
    assert "imeout" in scan(check=False).stderr
    del scan.settings["safety.timeout"]
    google.fault, google.key = None, "another"
    errors = scan(check=False).stderr
    assert "check the key" in errors and type(google).key not in errors
    assert not has_ended_well(stack) and not site.requests

    del google.key
    scan()
    assert set(statuses(api, codes)) == {403}


def test_the_blocklist_works_while_google_is_down(api, scan, google):
    codes = shorten(api, "https://evil.example/", "https://good.example/")
    google.fault = 503, {}
    scan.list("evil.example")
    assert scan(check=False).returncode == 1
    assert statuses(api, codes) == [403, 302]


def test_removing_the_key_lifts_its_blocks(api, scan, google):
    codes = shorten(api, "https://evil.example/")
    google.flag("https://evil.example/")
    scan()
    scan.settings[f"safety.{google.name}_key"] = ""
    scan()
    assert statuses(api, codes) == [302] and len(google.requests) == 1


@only(SafeBrowsing)
def test_safe_browsing_blocks_only_on_a_whole_hash_that_is_meant_for_it(api, scan, google):
    cases = [{"threat_type": MALWARE}, {"spoil": True}, {"attributes": [CANARY]},
             {"attributes": [FRAME_ONLY]}, {"attributes": [9]}, {"threat_type": 99}]
    for number, options in enumerate(cases):
        google.flag(f"http://site{number}.example/", **options)
    codes = shorten(api, *(f"https://WWW.site{number}.example.:81/a" for number in range(6)))
    scan()
    assert statuses(api, codes) == [403] + [302] * 5
    assert "malware" in api.visit(codes[0]).text and "example" not in str(google.requests)


@only(SafeBrowsing)
def test_safe_browsing_is_asked_about_many_links_at_a_time(stack, api, scan, google):
    shorten(api, *(f"https://a.b.site{number}.example/c/d" for number in range(600)))
    for number in range(0, 600, 50):
        google.flag(f"http://site{number}.example/c/")
    scan()
    assert count(stack, "block = 4 AND url LIKE '%0.example%'") == count(stack, "block") == 12
    assert len(google.requests) < 40 and max(map(len, google.requests)) < 8000
    assert scan("--all", "--verbose").stdout.startswith("600 checked")


@only(WebRisk)
def test_a_url_that_web_risk_refuses_holds_up_no_other(stack, api, scan, google):
    codes = shorten(api, *["https://a.example/refused"] * 5, "https://evil.example/" + "%" * 8000)
    google.flag("https://evil.example/")
    assert scan(check=False).returncode == 1
    assert statuses(api, codes) == [302] * 5 + [403] and count(stack, "check_at IS NULL") == 0
    assert max(map(len, google.requests)) < 8000


@only(WebRisk)
def test_an_operator_who_speaks_during_a_look_up_has_the_last_word(stack, api, scan, google):
    code, = shorten(api, "https://evil.example/")
    google.fault = lambda handler: (stack.ctl("link", "unblock", code)
                                    and json_answer(200, {"threat": {"threatTypes": ["MALWARE"]}}))
    scan()
    assert len(google.requests) == 1 and api.visit(code).status == 302


@only(WebRisk)
def test_a_verdict_does_not_fall_on_the_alias_that_replaced_its_link(stack, api, scan, google):
    alias = unique()
    api.shorten("https://evil.example/", customAlias=alias)

    def replace(handler):
        google.fault = None
        api.delete(f"/{alias}")
        api.shorten("https://good.example/", customAlias=alias)
        return json_answer(200, {"threat": {"threatTypes": ["MALWARE"]}})

    google.fault = replace
    scan()
    assert api.visit(alias).status == 302 and count(stack, "check_at = 0") == 1


# Following redirects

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


# Last, since it leaves the stack with one shard in use.

@only(SafeBrowsing)
def test_links_that_move_to_another_shard_during_a_scan_are_all_blocked(stack, api, scan, google):
    codes = shorten(api, *["https://turns.example/"] * 40)
    scan()
    google.flag("https://turns.example/")

    def drain(handler):
        """The scan has read shard0, which now gets the links that it has yet to read."""
        google.fault = None
        stack.ctl("shard", "drain", "shard1")
        return google.answer(handler)

    google.fault = drain
    scan.settings["safety.timeout"] = "5m"
    scan("--all")
    assert stack.sql("shard0", "SELECT COUNT(*) FROM links WHERE block") == [(40,)]
    assert set(statuses(api, codes)) == {403}
